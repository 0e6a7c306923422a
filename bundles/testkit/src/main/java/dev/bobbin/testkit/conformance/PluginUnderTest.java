package dev.bobbin.testkit.conformance;

import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.config.Configuration;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.conformance.CallMonitor.CallMode;
import java.util.List;
import java.util.function.Supplier;

/**
 * The plugin, as one check gets it.
 *
 * @param clusters those that the check has made. They are shut down after it, which closes their policies
 */
record PluginUnderTest(Plugin<?> plugin, Configuration configuration, CallMonitor monitor, List<TestCluster> clusters) {
    /** A new policy, with its calls monitored. */
    <T> T create(Class<T> type, CallMode mode) {
        Plugin<?> factory = monitor.over(Plugin.class, plugin, CallMode.MAY_BLOCK);
        return monitor.over(type, type.cast(factory.create(configuration.pluginContext(warning -> {}))), mode);
    }

    /** Fails the check, even from inside a call by the kernel. */
    void require(boolean condition, Supplier<String> cause) {
        monitor.require(condition, cause);
    }

    /** What a host asks of any plugin before it uses one, and a second policy beside the first. */
    void start(Class<?> type) {
        Plugin<?> factory = monitor.over(Plugin.class, plugin, CallMode.MAY_BLOCK);
        Check.require(
                factory.name().equals(factory.name()) && factory.aliases().equals(factory.aliases()),
                () -> "Its name or its aliases change from call to call.");
        create(type, CallMode.NON_BLOCKING);
        create(type, CallMode.NON_BLOCKING);
    }
}
