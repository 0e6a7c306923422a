package dev.bobbin.node.daemon;

import dev.bobbin.api.settings.Settings;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Settings of Hadoop's NodeManager that an operator relies on if they are set, and that have no effect here. */
final class UnsupportedSettings {
    private static final Logger LOG = LoggerFactory.getLogger(UnsupportedSettings.class);
    private static final String PREFIX = "yarn.nodemanager.";

    private record Rule(String key, String value, String instead) {}

    private static final List<Rule> RULES = List.of(
            new Rule("elastic-memory-control.enabled", "true", "each container is held to its own size"),
            new Rule(
                    "container-monitor.procfs-tree.smaps-based-rss.enabled",
                    "false",
                    "a page that a container's processes share always counts once"),
            new Rule("resource.disk.enabled", "true", "disk bandwidth is not limited"),
            new Rule("resource.network.enabled", "true", "network bandwidth is not limited"),
            new Rule("numa-awareness.enabled", "true", "containers are not bound to NUMA nodes"),
            new Rule("linux-container-executor.cgroups.mount", "true", "cgroups must be mounted already"),
            new Rule("container-log-monitor.enable", "true", "the size of logs is not limited"),
            new Rule("aux-services.manifest.enabled", "true", "list the services in " + PREFIX + "aux-services"));

    private UnsupportedSettings() {}

    static void check(Settings settings) {
        for (Rule rule : RULES) {
            settings.find(PREFIX + rule.key())
                    .filter(setting ->
                            rule.value().equalsIgnoreCase(setting.value().strip()))
                    .ifPresent(setting -> LOG.warn("{}", setting.fault("is not supported; " + rule.instead())));
        }
    }
}
