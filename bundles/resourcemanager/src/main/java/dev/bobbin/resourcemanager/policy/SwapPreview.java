package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.util.List;

/**
 * What a swap would do.
 *
 * @param previous the policy that it would replace
 * @param lostSettings those that apply now and would no longer, as far as schedulers name their {@link AppliedSettings}
 * @param revision as in {@link PolicyVersions}
 */
public record SwapPreview(
        AvailablePlugin candidate,
        Subject previous,
        Impact impact,
        List<Setting> lostSettings,
        List<String> warnings,
        String revision) {}
