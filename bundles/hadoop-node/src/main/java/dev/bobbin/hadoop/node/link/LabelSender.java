package dev.bobbin.hadoop.node.link;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.hadoop.wire.Attributes;
import dev.bobbin.node.port.ReportedLabels;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.yarn.api.records.NodeAttribute;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeLabelProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeAttributesProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeLabelsProto;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts a node's labels into its registration, and into a heartbeat when they have changed or are due again. The
 * repeats heal a refusal, such as of a partition that the administrator had not added yet. Not thread-safe.
 */
final class LabelSender {
    private static final Logger LOG = LoggerFactory.getLogger(LabelSender.class);
    private static final Duration RESYNC = Duration.ofMinutes(2);

    private final long resyncNanos;
    private @Nullable ReportedLabels delivered;
    private long deliveredAt;
    private String lastRefusal = "";

    LabelSender(Settings settings) {
        resyncNanos = TimeUnit.MILLISECONDS.toNanos(Math.min(
                settings.millis(YarnConfiguration.NM_NODE_LABELS_RESYNC_INTERVAL, RESYNC)
                        .toMillis(),
                settings.millis(YarnConfiguration.NM_NODE_ATTRIBUTES_RESYNC_INTERVAL, RESYNC)
                        .toMillis()));
    }

    boolean isDue(ReportedLabels labels) {
        return !labels.equals(delivered) || System.nanoTime() - deliveredAt > resyncNanos;
    }

    /** Notes the answer to a message that had the labels. */
    void answered(ReportedLabels labels, boolean tookPartition, boolean tookAttributes, String diagnostics) {
        delivered = labels;
        deliveredAt = System.nanoTime();
        List<String> refused = new ArrayList<>();
        labels.partition()
                .filter(name -> !name.isEmpty() && !tookPartition)
                .ifPresent(name -> refused.add("the partition " + name + ", for which "
                        + YarnConfiguration.NODELABEL_CONFIGURATION_TYPE + " must be distributed"));
        if (!labels.attributes().isEmpty() && !tookAttributes) {
            refused.add("the node's attributes");
        }
        String refusal = refused.isEmpty() ? "" : String.join(", or ", refused) + ". " + diagnostics;
        if (!refusal.isEmpty() && !refusal.equals(lastRefusal)) {
            LOG.warn("The ResourceManager did not accept {}", refusal.strip());
        }
        lastRefusal = refusal;
    }

    /** No label in the message stands for the default partition. */
    static Optional<NodeLabelsProto> partition(ReportedLabels labels) {
        return labels.partition()
                .map(name -> name.isEmpty()
                        ? NodeLabelsProto.getDefaultInstance()
                        : NodeLabelsProto.newBuilder()
                                .addNodeLabels(NodeLabelProto.newBuilder()
                                        .setName(name)
                                        .setIsExclusive(true))
                                .build());
    }

    static NodeAttributesProto attributes(ReportedLabels labels) {
        Map<String, String> named = new HashMap<>();
        labels.attributes().forEach((name, value) -> named.put(NodeAttribute.PREFIX_DISTRIBUTED + "/" + name, value));
        return NodeAttributesProto.newBuilder()
                .addAllNodeAttributes(Attributes.protos(named))
                .build();
    }
}
