package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.state.FileStamp;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A plugin with one reading of the configuration. The policy that goes live and those that are rehearsed are separate
 * instances, and this is what makes them alike.
 */
final class Recipe implements PluginContext {
    private static final int MOST_WARNINGS = 10_000;

    private final AvailablePlugin offer;
    private final Configuration configuration;
    private final PluginContext source;
    private final Map<String, Settings> overlays = new ConcurrentHashMap<>();
    private final Map<Path, FileStamp> files = new ConcurrentHashMap<>();
    private final Set<String> warnings = Collections.synchronizedSet(new LinkedHashSet<>());

    Recipe(AvailablePlugin offer, Configuration configuration) {
        this.offer = offer;
        this.configuration = configuration;
        source = configuration.pluginContext(this::warn, file -> files.computeIfAbsent(file, FileStamp::of));
    }

    /**
     * Makes a new instance of the policy.
     *
     * @throws ConfigurationException if the plugin refuses its configuration, throws or hangs
     */
    PreparedPolicy create(Workshop workshop) {
        return workshop.call(pick(), "failed to start", () -> PreparedPolicy.of(offer.plugin(), this));
    }

    /** Whether it has the site files of this very reading. */
    boolean isFrom(Configuration reading) {
        return configuration.equals(reading);
    }

    AvailablePlugin offer() {
        return offer;
    }

    Pick pick() {
        return Pick.of(offer);
    }

    /** Those that the plugin asked for by {@link #file}, there or not, as they were the first time. */
    Map<Path, FileStamp> files() {
        return Map.copyOf(files);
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
        if (warnings.size() < MOST_WARNINGS) {
            warnings.add(String.valueOf(message));
        }
    }
}
