package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import java.util.Map;

/**
 * Hadoop's {@code clusterMetrics}. Its plain figures are those of the default partition.
 *
 * @param root the root queue in the default partition
 */
record HadoopMetrics(ClusterReport cluster, QueueReport root, LoopReport loop) {
    Reply document() {
        Usage usage = root.usage();
        Usage everywhere = cluster.usage();
        Resources total = root.partitionTotal().min(cluster.total());
        Resources available = total.minusOrZero(usage.used());
        Resources utilised = cluster.utilised();
        Resources whole = cluster.total();
        ObjectNode metrics = Json.object()
                .put("appsSubmitted", total(cluster.applications()))
                .put("appsCompleted", count(ApplicationReport.State.FINISHED))
                .put("appsPending", count(ApplicationReport.State.ACCEPTED))
                .put("appsRunning", count(ApplicationReport.State.RUNNING))
                .put("appsFailed", count(ApplicationReport.State.FAILED))
                .put("appsKilled", count(ApplicationReport.State.KILLED))
                .put("reservedMB", usage.reserved().memory())
                .put("availableMB", available.memory())
                .put("allocatedMB", usage.used().memory())
                .put("pendingMB", usage.pending().memory())
                .put("reservedVirtualCores", usage.reserved().vcores())
                .put("availableVirtualCores", available.vcores())
                .put("allocatedVirtualCores", usage.used().vcores())
                .put("pendingVirtualCores", usage.pending().vcores())
                .put("containersAllocated", usage.containers())
                .put("containersReserved", usage.reservedContainers())
                .put("containersPending", usage.pendingContainers())
                .put("totalMB", total.memory())
                .put("utilizedMB", utilised.memory())
                .put("totalVirtualCores", total.vcores())
                .put("utilizedVirtualCores", utilised.vcores())
                .put("utilizedMBPercent", percent(utilised.memory(), whole.memory()))
                .put("utilizedVirtualCoresPercent", percent(utilised.vcores(), whole.vcores()))
                .put("rmSchedulerBusyPercent", (int) (loop.busyShare() * 100))
                .put("totalNodes", total(cluster.nodes()))
                .put("lostNodes", count(NodeReport.State.LOST))
                .put("unhealthyNodes", count(NodeReport.State.UNHEALTHY))
                .put("decommissioningNodes", count(NodeReport.State.DECOMMISSIONING))
                .put("decommissionedNodes", count(NodeReport.State.DECOMMISSIONED))
                .put("rebootedNodes", 0)
                .put("activeNodes", count(NodeReport.State.RUNNING))
                .put("shutdownNodes", count(NodeReport.State.SHUTDOWN))
                .put("containerAssignedPerSecond", cluster.grantsPerSecond());
        metrics.set("totalUsedResourcesAcrossPartition", resource(everywhere.used()));
        metrics.set("totalClusterResourcesAcrossPartition", resource(cluster.total()));
        metrics.set("totalReservedResourcesAcrossPartition", resource(everywhere.reserved()));
        metrics.put("totalAllocatedContainersAcrossPartition", everywhere.containers())
                .put("crossPartitionMetricsAvailable", true)
                // No queue stands before the kernel's inbox.
                .put("rmEventQueueSize", 0)
                .put("schedulerEventQueueSize", loop.waitingCalls());
        return new Reply.Document("clusterMetrics", metrics);
    }

    private static int total(Map<?, Integer> counts) {
        return counts.values().stream().mapToInt(count -> count).sum();
    }

    private int count(ApplicationReport.State state) {
        return cluster.applications().getOrDefault(state, 0);
    }

    private int count(NodeReport.State state) {
        return cluster.nodes().getOrDefault(state, 0);
    }

    private ObjectNode resource(Resources amounts) {
        return new HadoopResources(cluster.resourceTypes()).describe(amounts);
    }

    private static long percent(long part, long whole) {
        return whole == 0 ? 0 : part * 100 / whole;
    }
}
