package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kinds of plugin that a ResourceManager runs. */
public final class PolicyKinds {
    /** Those of which the kernel runs one each, in the order in which they are chosen: a queue plan may name the calculator. */
    public static final List<PluginKind> OF_KERNEL =
            List.of(PluginKind.SCHEDULER, PluginKind.CALCULATOR, PluginKind.PLACEMENT, PluginKind.RANKER);

    public static final List<PluginKind> ALL =
            Stream.concat(OF_KERNEL.stream(), Stream.of(PluginKind.ADMISSION)).toList();

    private PolicyKinds() {}

    /** Labels between commas, as they are stored. */
    static String list(Collection<PluginKind> kinds) {
        return kinds.stream().sorted().map(PluginKind::label).collect(Collectors.joining(","));
    }

    static List<PluginKind> readList(String stored) {
        List<String> labels = List.of(stored.split(","));
        return ALL.stream().filter(kind -> labels.contains(kind.label())).toList();
    }

    /** Reads a label. A mistake is an {@link IllegalArgumentException}, with a message for the user. */
    public static PluginKind parse(String label) {
        return ALL.stream()
                .filter(kind -> kind.label().equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "'" + label + "' is not a kind of policy that the ResourceManager runs; those are "
                                + ALL.stream().map(PluginKind::label).collect(Collectors.joining(", "))));
    }
}
