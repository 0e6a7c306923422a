package dev.bobbin.resourcemanager.policy;

import dev.bobbin.host.AvailablePlugin;
import java.util.List;
import java.util.Optional;

/**
 * What installing a jar would do.
 *
 * @param plugins those that it offers. Their code may be gone by now
 * @param isInstalled whether this very jar is, so that nothing would happen
 * @param replaced the plugins in use from which it would take over
 * @param effect that of the take-over, if there would be one
 */
public record InstallPreview(
        List<AvailablePlugin> plugins,
        boolean isInstalled,
        List<AvailablePlugin> replaced,
        Optional<RefreshPreview> effect) {}
