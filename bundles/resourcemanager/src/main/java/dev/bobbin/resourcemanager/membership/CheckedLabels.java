package dev.bobbin.resourcemanager.membership;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.config.Configuration;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * As much of a {@link NodeLabelReport} as counts.
 *
 * @param warning why some of it does not; empty if nothing is wrong
 */
record CheckedLabels(Optional<String> partition, Optional<Map<String, String>> attributes, String warning) {
    private static final String CONFIGURATION_TYPE = "yarn.node-labels.configuration-type";
    private static final String CENTRAL = "centralized";

    static final CheckedLabels NONE = new CheckedLabels(Optional.empty(), Optional.empty(), "");

    /** Whether nodes name their own partitions. */
    static boolean areDistributed(Settings settings) {
        return settings.text(CONFIGURATION_TYPE)
                .filter("distributed"::equalsIgnoreCase)
                .isPresent();
    }

    /** Any other type counts as central, unless labels come from a class of the site's: without them, its partitions would be open to all. */
    static void checkType(Configuration configuration) {
        Settings settings = configuration.settings();
        String type = settings.text(CONFIGURATION_TYPE).orElse(CENTRAL);
        if (areDistributed(settings) || type.equalsIgnoreCase(CENTRAL)) {
            return;
        }
        Setting setting = settings.find(CONFIGURATION_TYPE).orElseThrow();
        if (type.equalsIgnoreCase("delegated-centralized") && settings.flag("yarn.node-labels.enabled", false)) {
            throw new ConfigurationException(
                    setting.fault(
                            "'" + type + "' is not supported, and the nodes would lose their labels;"
                                    + " use centralized and set them with yarn rmadmin, or distributed and a script on each node"));
        }
        configuration.warn(setting.fault("'" + type + "' is not supported, so it counts as " + CENTRAL));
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
