package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.util.List;
import java.util.Optional;

/**
 * What a refresh would do.
 *
 * @param swaps the policies that the configuration would replace
 * @param settings those that the schedulers name as their {@link AppliedSettings}, and that would change
 */
public record RefreshPreview(
        List<Replacement> swaps, Impact impact, List<SettingChange> settings, List<String> warnings) {
    /** One policy in the place of another. */
    public record Replacement(Subject policy, Subject previous) {}

    /** A value is empty on the side that does not set it. */
    public record SettingChange(String key, Optional<String> before, Optional<String> after) {}
}
