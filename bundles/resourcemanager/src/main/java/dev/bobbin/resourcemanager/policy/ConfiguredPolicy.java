package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.host.AvailablePlugin;
import java.util.Optional;

/**
 * What a configuration asks for in one kind of policy.
 *
 * @param setting the one that names it; empty if the default applies
 */
record ConfiguredPolicy(Optional<Setting> setting, String defaultName) {
    /**
     * Reads the settings for a kind.
     *
     * @param hint the calculator that the queue plan names
     */
    static ConfiguredPolicy of(PluginKind kind, Settings settings, Optional<String> hint) {
        Optional<Setting> own = find(settings, "bobbin.policy." + kind.label());
        return switch (kind) {
            case SCHEDULER ->
                new ConfiguredPolicy(own.or(() -> find(settings, "yarn.resourcemanager.scheduler.class")), "capacity");
            case CALCULATOR ->
                new ConfiguredPolicy(
                        own.or(() -> hint.map(name -> new Setting("resource-calculator", name, "The queue file"))),
                        "dominant");
            case PLACEMENT ->
                new ConfiguredPolicy(
                        own.or(() -> find(settings, "yarn.resourcemanager.placement-constraints.handler")), "disabled");
            case RANKER -> new ConfiguredPolicy(own, "least-stranded");
            case DEVICE, ADMISSION -> throw new IllegalArgumentException(kind + " is not run by the kernel");
        };
    }

    private static Optional<Setting> find(Settings settings, String key) {
        return settings.find(key).filter(setting -> !setting.value().isBlank());
    }

    String name() {
        return setting.map(named -> named.value().strip()).orElse(defaultName);
    }

    boolean names(AvailablePlugin plugin) {
        return plugin.name().equals(name()) || plugin.aliases().contains(name());
    }

    /** Changes when the operator edits the choice, and not when a default does. */
    String asWritten() {
        return setting.isPresent() ? name() : "";
    }
}
