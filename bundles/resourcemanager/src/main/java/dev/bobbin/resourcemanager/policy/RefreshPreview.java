package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.kernel.protocol.Grant;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What a refresh would do, as found on a snapshot.
 *
 * @param swaps the policies that the configuration would replace
 * @param settings those that the schedulers name as their {@link AppliedSettings}, and that would change
 * @param preempted as in {@link Preview}
 */
public record RefreshPreview(
        List<Replacement> swaps,
        ResourceTypes types,
        List<Preview.QueueChange> queues,
        List<Preview.Move> applications,
        List<SettingChange> settings,
        List<Grant> preempted,
        Duration horizon,
        List<String> warnings) {
    /** One policy in the place of another, by their names. */
    public record Replacement(PluginKind kind, String name, String previous) {}

    /** A value is empty on the side that does not set it. */
    public record SettingChange(String key, Optional<String> before, Optional<String> after) {}
}
