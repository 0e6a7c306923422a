package dev.bobbin.node.label;

import dev.bobbin.config.Configuration;
import dev.bobbin.node.port.ReportedLabels;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A node's own word on its partition and attributes, by Hadoop's settings and formats. Thread-safe. */
public final class NodeLabels {
    private static final String LABELS = "yarn.nodemanager.node-labels.provider";
    private static final String ATTRIBUTES = "yarn.nodemanager.node-attributes.provider";
    private static final String PREFIX = "nm.yarn.io/";
    private static final Pattern NAME = Pattern.compile("\\p{Alnum}[\\w-]{0,254}");
    private static final Pattern VALUE = Pattern.compile("(\\p{Alnum}[\\w.-]{0,254})?");
    private static final int MOST_ATTRIBUTES = 1000;

    private final Optional<LabelProvider<String>> partition;
    private final Optional<LabelProvider<Map<String, String>>> attributes;

    /**
     * Runs no script yet.
     *
     * @param configuration as it is on disk by now
     */
    public NodeLabels(Supplier<Configuration> configuration) {
        partition = LabelProvider.of(
                new LabelProvider.Subject<>(
                        LABELS, LABELS + ".configured-node-partition", "NODE_PARTITION:", NodeLabels::partition),
                configuration);
        attributes = LabelProvider.of(
                new LabelProvider.Subject<>(
                        ATTRIBUTES,
                        ATTRIBUTES + ".configured-node-attributes",
                        "NODE_ATTRIBUTE:",
                        NodeLabels::attributes),
                configuration);
    }

    /** Returns after the first fetch, so that the node does not register in the wrong partition. */
    public void schedule(ScheduledExecutorService timer) {
        providers().forEach(provider -> provider.schedule(timer));
    }

    /** The operator's attributes win over those that the node has found itself. */
    public ReportedLabels with(Map<String, String> found) {
        Map<String, String> all = new HashMap<>(found);
        attributes.flatMap(LabelProvider::value).ifPresent(all::putAll);
        return new ReportedLabels(partition.flatMap(LabelProvider::value), all);
    }

    /** Why the labels may be out of date. */
    public List<String> faults() {
        return providers().flatMap(provider -> provider.fault().stream()).toList();
    }

    private Stream<LabelProvider<?>> providers() {
        return Stream.concat(partition.stream(), attributes.stream());
    }

    /** Of several, the last counts. */
    private static String partition(List<String> entries) {
        String name = entries.isEmpty() ? "" : entries.get(entries.size() - 1).strip();
        return name.isEmpty() ? name : checked(name, "a partition");
    }

    private static Map<String, String> attributes(List<String> entries) {
        List<String> each = entries.stream()
                .flatMap(entry -> Arrays.stream(entry.split(":")))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
        if (each.size() > MOST_ATTRIBUTES) {
            throw new IllegalArgumentException("there are more than " + MOST_ATTRIBUTES + " attributes");
        }
        Map<String, String> attributes = new HashMap<>();
        for (String entry : each) {
            String[] fields = entry.split("\\s*,\\s*", -1);
            if (fields.length != 3 || !fields[1].equalsIgnoreCase("STRING")) {
                throw new IllegalArgumentException("'" + entry + "' is not of the form NAME,STRING,VALUE");
            }
            String name = fields[0].startsWith(PREFIX) ? fields[0].substring(PREFIX.length()) : fields[0];
            if (!VALUE.matcher(fields[2]).matches()) {
                throw new IllegalArgumentException("'" + fields[2] + "' is no value for " + name
                        + "; start with a letter or digit, and use up to 255 of those, '.', '-' and '_'");
            }
            if (attributes.put(checked(name, "an attribute"), fields[2]) != null) {
                throw new IllegalArgumentException("the attribute " + name + " is given twice");
            }
        }
        return attributes;
    }

    private static String checked(String name, String what) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name + "' is no name for " + what
                    + "; start with a letter or digit, and use up to 255 of those, '-' and '_'");
        }
        return name;
    }
}
