package dev.bobbin.client.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What installing a jar would do.
 *
 * @param plugins those that it offers
 * @param installed whether this very jar is, so that no policy would change
 * @param replaced the plugins in use on the ResourceManager from which it would take over at once
 * @param effect that of the take-over; null if there would be none
 * @param revision as in {@link PolicyInfo.Versions}
 */
public record InstallPreviewInfo(
        List<PluginInfo> plugins,
        boolean installed,
        List<PluginInfo> replaced,
        @Nullable RefreshPreviewInfo effect,
        String revision) {}
