package dev.bobbin.itests.jobs;

import dev.bobbin.api.scheduler.SchedulerPlugin;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Packs a scheduler of the tests' own as a vendor's build would. */
public final class SchedulerBundles {
    private SchedulerBundles() {}

    /** The package names may have attributes, and are imported beside those of the contract. */
    public static Path of(Class<? extends SchedulerPlugin> plugin, String version, String... morePackages) {
        return PluginBundles.of(plugin, SchedulerPlugin.class, version, Stream.of(morePackages), Map.of());
    }
}
