package dev.bobbin.config;

import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Properties as declared, with later files laid over earlier ones. Immutable. */
final class Layers {
    /** The source of a setting that no file makes. */
    static final String DEFAULT_SOURCE = "default";

    private final Map<String, Setting> settings;
    private final Map<String, String> finalSources;
    private final Overrides overrides;

    private Layers(Map<String, Setting> settings, Map<String, String> finalSources, Overrides overrides) {
        this.overrides = overrides;
        this.settings = settings;
        this.finalSources = finalSources;
    }

    static Layers ofDefaults(Map<String, String> defaults, Overrides overrides) {
        Map<String, Setting> settings = new LinkedHashMap<>();
        new TreeMap<>(defaults).forEach((key, value) -> settings.put(key, new Setting(key, value, DEFAULT_SOURCE)));
        return new Layers(settings, Map.of(), overrides);
    }

    Layers with(List<Declaration> file, Consumer<String> warnings) {
        Layers result = new Layers(new LinkedHashMap<>(settings), new HashMap<>(finalSources), overrides);
        Set<String> setHere = new HashSet<>();
        for (Declaration declaration : file) {
            String key = OlderNames.current(declaration.key());
            declaration
                    .value()
                    .ifPresent(value ->
                            result.set(new Setting(key, value, declaration.source()), !setHere.add(key), warnings));
            if (declaration.isFinal()) {
                result.finalSources.putIfAbsent(key, declaration.source());
            }
        }
        return result;
    }

    private void set(Setting setting, boolean isRepeat, Consumer<String> warnings) {
        Setting earlier = settings.get(setting.key());
        boolean differs = earlier == null
                || !earlier.value().strip().equals(setting.value().strip());
        String finalSource = finalSources.get(setting.key());
        if (finalSource == null) {
            settings.put(setting.key(), setting);
            if (differs && isRepeat && earlier != null) {
                warnings.accept(setting.fault("replaces the value at " + earlier.source()));
            }
        } else if (differs) {
            warnings.accept(setting.fault("ignored, because it is final at " + finalSource));
        }
    }

    /** The settings as they are written. */
    Map<String, Setting> unexpanded() {
        Map<String, Setting> all = new LinkedHashMap<>(settings);
        overrides.settings().forEach(setting -> all.put(setting.key(), setting));
        return all;
    }

    /** The settings with their variables expanded. */
    Settings expand(Map<String, String> environment, Faults faults) {
        Map<String, Setting> all = unexpanded();
        Variables variables = new Variables(all, environment);
        return new Settings(all.values().stream()
                        .map(setting -> faults.read(() -> variables.expand(setting), setting))
                        .toList())
                .observed(overrides.reads());
    }
}
