package dev.bobbin.resourcemanager.membership;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** Reads {@code dynamic-resources.xml}, whose sizes take the place of those that nodes report. */
final class DynamicResources {
    private static final String PREFIX = "yarn.resource.dynamic.";
    private static final Pattern NODE = Pattern.compile("(.+):(\\d{1,5})");

    private DynamicResources() {}

    static Map<NodeId, NodeSize> read(Configuration configuration) {
        Settings settings = configuration
                .pluginContext(LoggerFactory.getLogger(DynamicResources.class)::warn)
                .settingsWith("dynamic-resources.xml");
        Map<NodeId, NodeSize> sizes = new HashMap<>();
        for (String node : settings.list(PREFIX + "nodes")) {
            Matcher parts = NODE.matcher(node);
            if (!parts.matches()) {
                throw fault(settings, "'" + node + "' is not of the form host:port");
            }
            sizes.put(
                    new NodeId(parts.group(1), Integer.parseInt(parts.group(2))),
                    NodeSize.of(
                            Resources.of(amount(settings, node, "memory"), amount(settings, node, "vcores")),
                            settings.integer(PREFIX + node + ".overcommittimeout", -1)));
        }
        return Map.copyOf(sizes);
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
