package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginExecutor;
import dev.bobbin.host.PluginFailure;
import dev.bobbin.host.PluginHost;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * Runs plugins' code away from the kernel's thread and from the caller's. Code that throws, hangs or refuses its
 * configuration gives a {@link ConfigurationException}.
 *
 * @param timeout for one call into a plugin
 */
record PolicyLoader(PluginCatalog catalog, PluginExecutor executor, Duration timeout) {
    /** At a start or in a check no cluster waits, and the JVM is cold. */
    static final Duration STARTUP_TIMEOUT = Duration.ofSeconds(30);

    static Duration timeout(Settings settings) {
        return settings.millis("bobbin.policy.timeout-ms", PluginHost.TIMEOUT);
    }

    LoadedPolicy load(AvailablePlugin plugin, PolicyContext context) {
        PluginId id = PluginId.of(plugin);
        return call(id, "failed to start", () -> {
            PreparedPolicy policy = PreparedPolicy.of(plugin.plugin(), context);
            return new LoadedPolicy(plugin, context, policy, DeclaredHarm.of(id, policy.declaredHarms()));
        });
    }

    /** A new instance, from the files as they were read for the original. */
    LoadedPolicy copy(LoadedPolicy original) {
        return load(original.plugin(), original.context());
    }

    /** If the code fails, {@code failing} continues "The scheduler NAME". */
    <T> T call(PluginId owner, String failing, Callable<T> code) {
        Runnable endTrial = catalog.beginTrial(List.of(owner.origin()));
        try {
            return executor.call(owner.origin(), timeout, code);
        } catch (PluginFailure failure) {
            throw new ConfigurationException("The " + owner.title() + " " + failing + ": it "
                    + failure.unless(ConfigurationException.class).getMessage());
        } finally {
            endTrial.run();
        }
    }
}
