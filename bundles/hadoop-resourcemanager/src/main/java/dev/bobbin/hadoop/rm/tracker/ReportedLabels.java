package dev.bobbin.hadoop.rm.tracker;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.hadoop.wire.Attributes;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeAttributesProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeLabelsProto;

/**
 * What a node says of its partition and attributes, as far as it counts. Empty for what it leaves as it is.
 *
 * @param complaint for the node's log; empty if nothing is wrong
 */
record ReportedLabels(Optional<String> partition, Optional<Map<String, String>> attributes, String complaint) {
    static final ReportedLabels NONE = new ReportedLabels(Optional.empty(), Optional.empty(), "");

    /** Whether nodes name their own partitions. */
    static boolean areDistributed(Settings settings) {
        return settings.parse(
                        YarnConfiguration.NODELABEL_CONFIGURATION_TYPE, type -> switch (type.toLowerCase(Locale.ROOT)) {
                            case "distributed" -> true;
                            case "centralized" -> false;
                            default ->
                                throw new IllegalArgumentException(
                                        "'" + type + "' is not supported; use centralized or distributed");
                        })
                .orElse(false);
    }

    ReportedLabels with(NodeLabelsProto labels) {
        if (labels.getNodeLabelsCount() > 1) {
            return new ReportedLabels(partition, attributes, "A node has at most one label.");
        }
        return new ReportedLabels(
                Optional.of(
                        labels.getNodeLabelsCount() == 0
                                ? PartitionView.DEFAULT
                                : labels.getNodeLabels(0).getName().strip()),
                attributes,
                complaint);
    }

    ReportedLabels with(NodeAttributesProto reported) {
        Map<String, String> own = Attributes.of(reported.getNodeAttributesList());
        try {
            Labelling.checkAttributes(own, Labelling.REPORTED);
            return new ReportedLabels(partition, Optional.of(own), complaint);
        } catch (KernelException e) {
            return new ReportedLabels(partition, attributes, String.valueOf(e.getMessage()));
        }
    }

    /** A label that the cluster lacks is remembered, and takes effect when it is added. */
    ReportedLabels checkedAgainst(Labelling labelling) {
        return partition
                .filter(label -> !label.isEmpty() && !labelling.exclusivity().containsKey(label))
                .map(label -> new ReportedLabels(
                        Optional.empty(), attributes, "The cluster has no node label '" + label + "' yet."))
                .orElse(this);
    }
}
