package dev.bobbin.web.http;

import dev.bobbin.client.model.IncidentsInfo;
import dev.bobbin.client.model.JarInfo;
import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.Provenance;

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
                inForce,
                offer.jar().map(PluginInfos::of).orElse(null));
    }

    public static JarInfo of(Provenance jar) {
        return new JarInfo(jar.sha256(), jar.signer(), jar.fingerprint());
    }

    public static IncidentsInfo incidents(PluginCatalog plugins) {
        return new IncidentsInfo(
                plugins.leftOut().stream()
                        .map(plugin -> new IncidentsInfo.LeftOut(
                                plugin.origin(), plugin.since(), plugin.cause(), plugin.notice()))
                        .toList(),
                plugins.leakedThreads().stream()
                        .map(leak -> new IncidentsInfo.Leak(
                                leak.origin(), leak.isRemoved(), leak.count(), leak.names(), leak.notice()))
                        .toList());
    }
}
