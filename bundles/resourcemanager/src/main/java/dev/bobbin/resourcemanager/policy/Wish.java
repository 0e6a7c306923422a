package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.host.AvailablePlugin;
import java.util.Optional;

/**
 * What a configuration asks for in one kind of policy.
 *
 * @param explicit the setting that names it; empty if the default applies
 */
record Wish(Optional<Setting> explicit, String fallback) {
    /**
     * Reads the settings for a kind.
     *
     * @param hint the calculator that the queue plan names
     */
    static Wish of(PluginKind kind, Settings settings, Optional<String> hint) {
        Optional<Setting> own = setting(settings, "bobbin.policy." + kind.label());
        return switch (kind) {
            case SCHEDULER ->
                new Wish(own.or(() -> setting(settings, "yarn.resourcemanager.scheduler.class")), "capacity");
            case CALCULATOR ->
                new Wish(
                        own.or(() -> hint.map(name -> new Setting("resource-calculator", name, "The queue file"))),
                        "dominant");
            case PLACEMENT ->
                new Wish(
                        own.or(() -> setting(settings, "yarn.resourcemanager.placement-constraints.handler")),
                        "disabled");
            case RANKER -> new Wish(own, "least-stranded");
            case DEVICE -> throw new IllegalArgumentException(kind + " is not run by the kernel");
        };
    }

    private static Optional<Setting> setting(Settings settings, String key) {
        return settings.find(key).filter(setting -> !setting.value().isBlank());
    }

    String name() {
        return explicit.map(setting -> setting.value().strip()).orElse(fallback);
    }

    boolean names(AvailablePlugin offer) {
        return offer.name().equals(name()) || offer.aliases().contains(name());
    }

    /** Changes when the operator edits the choice, and not when a default does. */
    String asWritten() {
        return explicit.isPresent() ? name() : "";
    }
}
