package dev.bobbin.node.daemon;

import dev.bobbin.api.settings.Settings;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Settings of Hadoop's NodeManager that an operator relies on if they are set, and that have no effect here. */
final class UnsupportedSettings {
    private static final Logger LOG = LoggerFactory.getLogger(UnsupportedSettings.class);
    private static final String PREFIX = "yarn.nodemanager.";

    private record Rule(String key, Predicate<String> asksForIt, String instead) {}

    private static final List<Rule> RULES = List.of(
            new Rule("elastic-memory-control.enabled", Boolean::parseBoolean, "each container is held to its own size"),
            new Rule(
                    "container-monitor.procfs-tree.smaps-based-rss.enabled",
                    "false"::equalsIgnoreCase,
                    "a page that a container's processes share always counts once"),
            new Rule("resource.disk.enabled", Boolean::parseBoolean, "disk bandwidth is not limited"),
            new Rule("resource.network.enabled", Boolean::parseBoolean, "network bandwidth is not limited"),
            new Rule("numa-awareness.enabled", Boolean::parseBoolean, "containers are not bound to NUMA nodes"),
            new Rule(
                    "linux-container-executor.cgroups.mount", Boolean::parseBoolean, "cgroups must be mounted already"),
            new Rule("container-log-monitor.enable", Boolean::parseBoolean, "the size of logs is not limited"),
            new Rule(
                    "aux-services.manifest.enabled",
                    Boolean::parseBoolean,
                    "list the services in " + PREFIX + "aux-services"));

    private UnsupportedSettings() {}

    static void check(Settings settings) {
        for (Rule rule : RULES) {
            settings.find(PREFIX + rule.key())
                    .filter(setting -> !setting.value().isBlank()
                            && rule.asksForIt().test(setting.value().strip()))
                    .ifPresent(setting -> LOG.warn("{}", setting.fault("is not supported; " + rule.instead())));
        }
    }
}
