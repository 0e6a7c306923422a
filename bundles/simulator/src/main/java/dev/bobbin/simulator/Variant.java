package dev.bobbin.simulator;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.resourcemanager.policy.PolicyKinds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * One of the configurations that are compared.
 *
 * @param policies those to use in the place of the configured ones
 * @param settings likewise
 * @param labels what tells it from the others
 */
public record Variant(Map<PluginKind, String> policies, Map<String, String> settings, List<String> labels) {
    private static final int MOST = 1000;

    /** Every choice of one name for each kind that has some, and of one value for each setting. */
    public static List<Variant> combinations(Map<PluginKind, List<String>> names, Map<String, List<String>> settings) {
        List<Variant> variants = List.of(new Variant(Map.of(), Map.of(), List.of()));
        for (PluginKind kind : PolicyKinds.ALL) {
            variants = times(variants, names.getOrDefault(kind, List.of()), (others, name) -> others.with(kind, name));
        }
        for (Map.Entry<String, List<String>> setting : settings.entrySet()) {
            String key = setting.getKey();
            String shown = shortName(key, settings);
            boolean isSwept = setting.getValue().size() > 1;
            variants = times(
                    variants,
                    setting.getValue(),
                    (others, value) -> others.with(key, value, isSwept ? List.of(shown + "=" + value) : List.of()));
        }
        return variants;
    }

    private static List<Variant> times(
            List<Variant> variants, List<String> choices, BiFunction<Variant, String, Variant> choose) {
        if (variants.size() * choices.size() > MOST) {
            throw new IllegalArgumentException("Up to " + MOST + " combinations can be compared.");
        }
        return choices.isEmpty()
                ? variants
                : variants.stream()
                        .flatMap(others -> choices.stream().distinct().map(choice -> choose.apply(others, choice)))
                        .toList();
    }

    /** The last part of a key, unless another ends alike. */
    private static String shortName(String key, Map<String, List<String>> settings) {
        String last = key.substring(key.lastIndexOf('.') + 1);
        return settings.keySet().stream()
                                .filter(other -> other.endsWith("." + last))
                                .count()
                        > 1
                ? key
                : last;
    }

    private Variant with(PluginKind kind, String name) {
        Map<PluginKind, String> more = new TreeMap<>(policies);
        more.put(kind, name);
        List<String> longer = new ArrayList<>(labels);
        longer.add(name);
        return new Variant(more, settings, longer);
    }

    private Variant with(String key, String value, List<String> label) {
        Map<String, String> more = new LinkedHashMap<>(settings);
        more.put(key, value);
        return new Variant(
                policies, more, Stream.concat(labels.stream(), label.stream()).toList());
    }

    Variant without(PluginKind kind) {
        Map<PluginKind, String> fewer = new TreeMap<>(policies);
        fewer.remove(kind);
        return new Variant(fewer, settings, labels);
    }

    public String name() {
        return labels.isEmpty() ? "default" : String.join("/", labels);
    }
}
