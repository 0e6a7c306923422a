package dev.bobbin.cluster.report;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.QueueReport;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Answers questions about the cluster, and changes nothing. */
public interface Reports {
    int MAX_WAITS = 200;
    int MAX_USERS = 100;

    ClusterReport cluster();

    Totals totals();

    /** The root of the queue tree in force, in the default partition. */
    QueueReport queues();

    /** Like {@link #queues()}, in any partition; empty if the cluster has no such label. */
    Optional<QueueReport> queues(String partition);

    /** Empty if there is no such queue or label. It has the first {@link #MAX_USERS} users. */
    Optional<QueueDetail> queue(String path, String partition);

    /** The default partition, then the others by name. This visits every node that has devices. */
    List<PartitionReport> partitions();

    /** All nodes, with a bounded number of those that have gone. */
    List<NodeReport> nodes();

    /** Those of {@link #nodes}, for a caller that fetches them a few at a time. */
    List<NodeId> nodeIds();

    Optional<NodeReport> node(NodeId id);

    /** How many of a node's containers carry each allocation tag. */
    Map<String, Integer> tagsOn(NodeId id);

    /** The live applications and the remembered finished ones, in order of submission. */
    List<ApplicationId> applicationIds();

    /** All of them at once. A daemon cannot spare the time, and fetches a few at a time. */
    default List<ApplicationReport> applications() {
        return applicationIds().stream().flatMap(id -> application(id).stream()).toList();
    }

    /** Like {@link #application}, but cheap: it does not say why the application waits. */
    Optional<ApplicationReport> outline(ApplicationId id);

    Optional<ApplicationReport> application(ApplicationId id);

    /** An application's attempts, oldest first; none if it is unknown. */
    List<AttemptReport> attempts(ApplicationId id);

    /** An application's live containers; none if it is unknown. */
    List<ContainerReport> containers(ApplicationId id);

    /** What an application holds and wants in each partition where it has asked, and in the default one. None if it is not live. */
    List<Holding> holdings(ApplicationId id);

    /** The first rows of an application's asks that wait, oldest first, with their sizes normalised. None if it is not live. */
    List<AskRow> asks(ApplicationId id, int limit);

    /** The nodes on which an application has had containers, which is where its logs are. */
    List<NodeSpec> nodesUsedBy(ApplicationId id);

    /** Why each of an application's asks waits: the most urgent, up to {@link #MAX_WAITS}. None if it is not live. */
    List<Wait> waits(ApplicationId id);

    /** The first of {@link #waits}. */
    Optional<Wait> mostUrgentWait(ApplicationId id);

    /**
     * Tries a job against the queue plan and the nodes as they are.
     *
     * @throws KernelException if the query is beyond the limits in {@link FitQuery}
     */
    FitReport fit(FitQuery query);
}
