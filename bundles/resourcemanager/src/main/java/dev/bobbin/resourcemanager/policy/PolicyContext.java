package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.state.FileStamp;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One reading of the configuration by one plugin. The policy that goes in force and those that are rehearsed are separate
 * instances, and sharing this makes them alike.
 */
final class PolicyContext implements PluginContext {
    private static final int MAX_WARNINGS = 10_000;

    private final Configuration configuration;
    private final PluginContext source;
    private final Map<String, Settings> overlays = new ConcurrentHashMap<>();
    private final Map<Path, FileStamp> files = new ConcurrentHashMap<>();
    private final Set<String> warnings = Collections.synchronizedSet(new LinkedHashSet<>());

    PolicyContext(Configuration configuration) {
        this.configuration = configuration;
        source = configuration.pluginContext(this::warn, file -> files.computeIfAbsent(file, FileStamp::of));
    }

    Configuration configuration() {
        return configuration;
    }

    /** Those that the plugin asked for by {@link #file}, there or not, as they were the first time. */
    Map<Path, FileStamp> files() {
        return Map.copyOf(files);
    }

    /** Whether the plugin has asked for {@link #settingsWith} a file. */
    boolean hasRead(String fileName) {
        return overlays.containsKey(fileName);
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }

    @Override
    public Settings settings() {
        return source.settings();
    }

    @Override
    public Settings settingsWith(String fileName) {
        return overlays.computeIfAbsent(fileName, source::settingsWith);
    }

    @Override
    public Optional<Path> file(String name) {
        return source.file(name);
    }

    @Override
    public ResourceTypes resourceTypes() {
        return source.resourceTypes();
    }

    @Override
    public void warn(String message) {
        if (warnings.size() < MAX_WARNINGS) {
            warnings.add(String.valueOf(message));
        }
    }

    @Override
    public boolean reportUnread(Setting setting) {
        return source.reportUnread(setting);
    }
}
