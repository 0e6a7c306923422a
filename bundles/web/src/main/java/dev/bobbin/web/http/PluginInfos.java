package dev.bobbin.web.http;

import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.host.AvailablePlugin;

/** Describes a plugin as both daemons list it. */
public final class PluginInfos {
    private PluginInfos() {}

    public static PluginInfo of(AvailablePlugin offer, boolean inForce) {
        return new PluginInfo(
                offer.kind().label(),
                offer.name(),
                offer.aliases().stream().sorted().toList(),
                offer.bundle(),
                offer.version(),
                offer.isBuiltIn(),
                inForce);
    }
}
