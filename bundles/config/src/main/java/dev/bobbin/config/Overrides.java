package dev.bobbin.config;

import dev.bobbin.api.settings.Setting;
import java.util.List;
import java.util.function.Consumer;

/**
 * Settings that come from no file, and that hold whatever any file says.
 *
 * @param reads hears each key that is looked up in the configuration, set or not, on any thread
 */
public record Overrides(List<Setting> settings, Consumer<String> reads) {
    static final Overrides NONE = new Overrides(List.of(), key -> {});
}
