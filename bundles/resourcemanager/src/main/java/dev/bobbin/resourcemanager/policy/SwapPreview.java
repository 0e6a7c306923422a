package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.host.AvailablePlugin;
import java.util.List;

/**
 * What a swap would do.
 *
 * @param previous the name of the policy that it would replace
 * @param lostSettings those that apply now and would no longer, as far as schedulers name their {@link AppliedSettings}
 */
public record SwapPreview(
        AvailablePlugin candidate, String previous, Impact impact, List<Setting> lostSettings, List<String> warnings) {}
