package dev.bobbin.web.inspect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.PropertyTable;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The route {@code /conf}: the settings that a daemon started with, in XML unless the caller asks for JSON. Nothing tells for sure
 * which settings of other programs are secrets, so their values are for callers who prove their names.
 */
record SettingsPage(Settings settings, Secrets secrets) {
    Reply answer(HttpCall call) {
        Optional<String> name = call.text("name");
        Stream<Setting> wanted = name.isEmpty()
                ? settings.all().stream().sorted(Comparator.comparing(Setting::key))
                : Stream.of(settings.find(name.get())
                        .orElseThrow(() -> HttpError.notFound("The property " + name.get() + " is not set.")));
        boolean isJson = call.text("format")
                .map("json"::equals)
                .orElse(call.header("Accept").stream().anyMatch(type -> type.contains("json")));
        boolean isProven = call.caller().isProven();
        ObjectNode page = Json.object();
        if (!isJson) {
            page.putArray("property")
                    .addAll(wanted.map(setting -> entry(setting, "name", "source", isProven))
                            .toList());
            return new Reply.Markup(Reply.Document.bare("configuration", page));
        }
        List<ObjectNode> entries = wanted.map(setting -> entry(setting, "key", "resource", isProven))
                .toList();
        return new Reply.Value(name.isPresent() ? Map.of("property", entries.get(0)) : Map.of("properties", entries));
    }

    private ObjectNode entry(Setting setting, String nameField, String sourceField, boolean isProven) {
        boolean isShown = isProven || PropertyTable.find(setting.key()).isPresent();
        return Json.object()
                .put(nameField, setting.key())
                .put("value", isShown ? secrets.mask(setting.key(), setting.value()) : Secrets.MASK)
                .put(sourceField, setting.source());
    }
}
