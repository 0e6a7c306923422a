package dev.bobbin.node.device;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Which settings a driver has read, so that an edit of others leaves it alone. Thread-safe. */
final class SettingsRead {
    private static final String TYPES = "yarn.resource-types";

    private final Configuration configuration;
    private final Set<String> keys = ConcurrentHashMap.newKeySet();

    SettingsRead(Configuration configuration) {
        this.configuration = configuration;
    }

    /** Changes with the value of any of the keys, which are as {@link Settings#observed} tells them. */
    static String digest(Collection<String> keys, Configuration configuration) {
        Settings settings = configuration.settings();
        Map<String, String> values = new TreeMap<>();
        for (String key : keys) {
            (key.endsWith("*")
                            ? settings.startingWith(key.substring(0, key.length() - 1)).stream()
                            : settings.find(key).stream())
                    .forEach(setting -> values.put(setting.key(), setting.value()));
        }
        List<String> types = keys.contains(TYPES)
                ? configuration.resourceTypes().all().stream()
                        .map(type -> type.name() + " " + type.unit())
                        .toList()
                : List.of();
        return UUID.nameUUIDFromBytes((values + " " + types).getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    List<String> keys() {
        return keys.stream().sorted().toList();
    }

    boolean holdsIn(Configuration other) {
        List<String> read = keys();
        return digest(read, configuration).equals(digest(read, other));
    }

    Settings settings() {
        return configuration.settings().observed(keys::add);
    }

    PluginContext context(Consumer<String> warnings) {
        PluginContext context = configuration.pluginContext(warnings);
        return new PluginContext() {
            @Override
            public Settings settings() {
                return context.settings().observed(keys::add);
            }

            @Override
            public Settings settingsWith(String fileName) {
                // The file's values may refer to any of the node's.
                keys.add("*");
                return context.settingsWith(fileName);
            }

            @Override
            public Optional<Path> file(String name) {
                return context.file(name);
            }

            @Override
            public ResourceTypes resourceTypes() {
                keys.add(TYPES);
                return context.resourceTypes();
            }

            @Override
            public void warn(String message) {
                context.warn(message);
            }

            @Override
            public boolean reportUnread(Setting setting) {
                return context.reportUnread(setting);
            }
        };
    }
}
