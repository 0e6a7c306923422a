package dev.bobbin.resourcemanager.service;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.cluster.report.QueueDetail;
import dev.bobbin.cluster.report.Totals;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.protocol.QueueReport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** Reports on the cluster as a whole, its partitions and its queues. Thread-safe. */
@ProviderType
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
}
