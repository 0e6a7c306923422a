package dev.bobbin.hadoop.rm.tracker;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.NodeAdministration;
import dev.bobbin.config.Configuration;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** The sizes that {@code dynamic-resources.xml} puts in the place of those that nodes report. */
public record NodeSizes(Map<NodeId, Size> byNode) {
    private static final String PREFIX = "yarn.resource.dynamic.";
    private static final Pattern NODE = Pattern.compile("(.+):(\\d{1,5})");

    /** The fields are as for {@link NodeAdministration#resize}. */
    public record Size(Resources amounts, Optional<Duration> overcommit) {
        /** A negative time stands for no limit. */
        public static Size of(Resources amounts, long overcommitMillis) {
            return new Size(
                    amounts,
                    overcommitMillis < 0 ? Optional.empty() : Optional.of(Duration.ofMillis(overcommitMillis)));
        }

        public void applyTo(Cluster kernel, NodeId node) {
            kernel.nodeControl().resize(node, amounts, overcommit);
        }
    }

    static NodeSizes read(Configuration configuration) {
        Settings settings = configuration
                .pluginContext(LoggerFactory.getLogger(NodeSizes.class)::warn)
                .settingsWith("dynamic-resources.xml");
        Map<NodeId, Size> sizes = new HashMap<>();
        for (String node : settings.list(PREFIX + "nodes")) {
            Matcher parts = NODE.matcher(node);
            if (!parts.matches()) {
                throw fault(settings, "'" + node + "' is not of the form host:port");
            }
            sizes.put(
                    new NodeId(parts.group(1), Integer.parseInt(parts.group(2))),
                    Size.of(
                            Resources.of(amount(settings, node, "memory"), amount(settings, node, "vcores")),
                            settings.integer(PREFIX + node + ".overcommittimeout", -1)));
        }
        return new NodeSizes(Map.copyOf(sizes));
    }

    private static long amount(Settings settings, String node, String name) {
        String key = PREFIX + node + "." + name;
        if (settings.text(key).isEmpty()) {
            throw fault(settings, "lists " + node + ", but " + key + " is not set");
        }
        return settings.integer(key, 0, 0, Integer.MAX_VALUE);
    }

    private static ConfigurationException fault(Settings settings, String cause) {
        return new ConfigurationException(
                settings.find(PREFIX + "nodes").orElseThrow().fault(cause));
    }
}
