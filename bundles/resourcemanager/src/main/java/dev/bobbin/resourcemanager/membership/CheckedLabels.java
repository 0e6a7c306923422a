package dev.bobbin.resourcemanager.membership;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * As much of a {@link NodeLabelReport} as counts.
 *
 * @param warning why some of it does not; empty if nothing is wrong
 */
record CheckedLabels(Optional<String> partition, Optional<Map<String, String>> attributes, String warning) {
    private static final String CONFIGURATION_TYPE = "yarn.node-labels.configuration-type";

    static final CheckedLabels NONE = new CheckedLabels(Optional.empty(), Optional.empty(), "");

    /** Whether nodes name their own partitions. */
    static boolean areDistributed(Settings settings) {
        return settings.parse(CONFIGURATION_TYPE, type -> switch (type.toLowerCase(Locale.ROOT)) {
                    case "distributed" -> true;
                    case "centralized" -> false;
                    default ->
                        throw new IllegalArgumentException(
                                "'" + type + "' is not supported; use centralized or distributed");
                })
                .orElse(false);
    }

    static CheckedLabels of(NodeLabelReport report, boolean areDistributed) {
        CheckedLabels labels =
                areDistributed ? report.labels().map(CheckedLabels::of).orElse(NONE) : NONE;
        return report.attributes().map(labels::with).orElse(labels);
    }

    private static CheckedLabels of(List<String> labels) {
        return labels.size() > 1
                ? new CheckedLabels(Optional.empty(), Optional.empty(), "A node has at most one label.")
                : new CheckedLabels(Optional.of(String.join("", labels).strip()), Optional.empty(), "");
    }

    private CheckedLabels with(Map<String, String> reported) {
        try {
            Labelling.checkAttributes(reported, Labelling.REPORTED);
            return new CheckedLabels(partition, Optional.of(reported), warning);
        } catch (KernelException e) {
            return new CheckedLabels(partition, Optional.empty(), String.valueOf(e.getMessage()));
        }
    }

    /** A label that the cluster lacks is remembered, and takes effect when it is added. */
    NodeFeedback feedback(Labelling inForce) {
        return partition
                .filter(label -> !label.isEmpty() && !inForce.exclusivity().containsKey(label))
                .map(label -> new NodeFeedback(
                        false, attributes.isPresent(), "The cluster has no node label '" + label + "' yet."))
                .orElseGet(() -> new NodeFeedback(partition.isPresent(), attributes.isPresent(), warning));
    }
}
