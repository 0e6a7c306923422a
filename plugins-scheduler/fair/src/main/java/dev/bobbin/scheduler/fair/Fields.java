package dev.bobbin.scheduler.fair;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.settings.Spelling;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The settings inside one {@code allocations}, {@code queue} or {@code user} element. Faults are noted, not thrown. */
final class Fields {
    private final String prefix;
    private final List<Element> elements;
    private final PluginContext context;
    private final Faults faults;
    private final Map<String, List<Element>> byName;
    private final Set<String> namesRead = new TreeSet<>();

    /** The prefix goes before a field's name in messages. */
    Fields(String prefix, List<Element> children, PluginContext context, Faults faults) {
        this.prefix = prefix;
        this.context = context;
        this.faults = faults;
        elements = children.stream().filter(child -> !child.isQueue()).toList();
        // Older files say Mode for SchedulingPolicy.
        byName = elements.stream().collect(Collectors.groupingBy(Fields::currentName));
    }

    private static String currentName(Element element) {
        return element.name().replace("chedulingMode", "chedulingPolicy");
    }

    /** Empty if the field is absent or faulty. */
    <T> Optional<T> parse(String name, Function<String, T> parser) {
        return last(name).map(this::setting).flatMap(setting -> {
            if (setting.value().isBlank()) {
                faults.add(setting.fault("has no value"));
            }
            Function<String, T> tolerant =
                    text -> OddValue.tolerate(text, parser, cause -> context.warn(setting.fault(cause)));
            return faults.read(() -> new Settings(List.of(setting)).parse(setting.key(), tolerant), Optional.empty());
        });
    }

    /** Like {@link #parse}, for a limit of the given queue or user. */
    <T> Optional<Limit<T>> limit(String name, Function<String, T> parser, String holder) {
        return parse(name, parser).map(value -> new Limit<>(value, name + " of " + holder));
    }

    /** Like {@link #parse}, for a limit at the top of the file. */
    <T> Limit<T> defaultLimit(String name, Function<String, T> parser, T unset) {
        return new Limit<>(parse(name, parser).orElse(unset), name);
    }

    /** A field that may be repeated. */
    List<Element> all(String name) {
        namesRead.add(name);
        return byName.getOrDefault(name, List.of());
    }

    /** A field as written. Of several, the last counts. */
    Optional<Element> last(String name) {
        return all(name).stream().reduce((earlier, later) -> {
            context.warn(setting(later).fault("replaces the value at " + earlier.source()));
            return later;
        });
    }

    /** Warns about a field that has been read. */
    void warn(String name, String cause) {
        byName.getOrDefault(name, List.of())
                .forEach(element -> context.warn(setting(element).fault(cause)));
    }

    /**
     * Warns of every field that nothing asked for, and returns the others.
     *
     * @param unsupported Hadoop's fields that Bobbin lacks
     */
    List<Setting> finish(List<String> unsupported) {
        List<String> known = Stream.of(namesRead, unsupported, List.of("queue"))
                .flatMap(Collection::stream)
                .toList();
        for (Element element : elements) {
            boolean isOpenAccessList =
                    element.name().startsWith("acl") && element.text().strip().equals("*");
            if (unsupported.contains(element.name()) && !isOpenAccessList) {
                context.warn(setting(element).fault("not supported, and ignored"));
            } else if (!known.contains(currentName(element))) {
                context.warn(setting(element)
                        .fault("ignored: there is no such setting here" + Spelling.hint(element.name(), known)));
            }
        }
        return elements.stream()
                .filter(element -> namesRead.contains(currentName(element))
                        && !element.name().equals("user"))
                .map(this::setting)
                .toList();
    }

    private Setting setting(Element element) {
        return new Setting(prefix + element.name(), element.text(), element.source());
    }
}
