package dev.bobbin.resourcemanager.service;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.cluster.report.QueueDetail;
import dev.bobbin.cluster.report.Totals;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.QueueReport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;

/** Reports on the cluster, its partitions, queues and nodes. Streams are fetched a slice at a time as they are read. Thread-safe. */
public interface ClusterReports {
    /** The cluster and its queues in the default partition, at one instant. */
    record Summary(ClusterReport cluster, QueueReport root) {}

    /**
     * How busy the cluster was at a time.
     *
     * @param use the fraction of each resource type that was allocated
     */
    record UsageSample(
            long at, Map<String, Double> use, int containers, long pendingContainers, double grantsPerSecond) {}

    /** A node, and how many of its containers carry each allocation tag. */
    record Tagged(NodeReport node, Map<String, Integer> tags) {}

    /** Those in force. It answers at once, without a turn on the scheduling thread. */
    ClusterSettings settings();

    /** A refresh may add types, and never changes their indexes. */
    default ResourceTypes resourceTypes() {
        return settings().resourceTypes();
    }

    ClusterReport cluster();

    Summary summary();

    Totals totals();

    /** Up to 600 samples, evenly spread over the last while. Six hours are kept. */
    List<UsageSample> usage(Duration period);

    /** The default partition, then the others by name. This visits every node that has devices. */
    List<PartitionReport> partitions();

    /** The root of the queue tree in a partition; empty if the cluster has no such label. */
    Optional<QueueReport> queues(String partition);

    /** Empty if there is no such queue or label. */
    Optional<QueueDetail> queue(String path, String partition);

    PolicyReport policies();

    /** How busy the scheduling thread is. It answers at once. */
    LoopReport load();

    /** False while changes wait in memory, and submissions are refused. */
    boolean isStoreWritable();

    /** By host and port, with a bounded number of those that have gone. */
    Stream<NodeReport> nodes();

    /** Those that are registered, in the same order. */
    default Stream<NodeSpec> liveNodes() {
        return nodes().filter(node -> node.state().isLive()).map(NodeReport::spec);
    }

    Optional<NodeReport> node(NodeId id);

    Stream<Tagged> tagged(Stream<NodeReport> nodes);

    /** What administrators have said of labels and attributes. */
    Labelling labelling();

    /** The label of each node that has one: what administrators have set, and what live nodes add to it. */
    Map<NodeId, String> labelsOfNodes();

    /** Likewise the attributes of each host that has any. */
    SortedMap<String, Map<String, String>> attributesOfHosts();
}
