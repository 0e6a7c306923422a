package dev.bobbin.resourcemanager.check;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.QueueReport;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds what each queue would get of a cluster's memory, by registering a node of that size. */
public final class QueueShares {
    /** So much that a whole unit more or less does not show in a percentage. */
    private static final long VAST = 4_000_000_000L;

    private static final int DECIMALS = 4;

    /** A queue's part of the default partition's memory. */
    public record Share(String path, double guaranteedPercent, double maximumPercent) {}

    private QueueShares() {}

    /**
     * Entitlements are whole megabytes, so the cluster is then magnified. A share that stays the same but for that
     * rounding is a proportion, and its finer figure is taken; any other depends on absolute amounts.
     *
     * @param cluster one without nodes
     * @param total at least the minimum allocation
     * @return every queue, in tree order
     */
    static List<Share> in(Cluster cluster, Resources total) {
        List<QueueReport> actual = queuesWith(cluster, total);
        Resources magnified = total.scale(Math.ceil((double) VAST / total.memory()));
        List<QueueReport> fine = queuesWith(cluster, magnified);
        List<Share> shares = new ArrayList<>();
        for (int index = 0; index < actual.size(); index++) {
            QueueReport queue = actual.get(index);
            Entitlement finer = fine.get(index).entitlement();
            // Each level of the tree may have rounded once.
            double slack = queue.path().split("\\.", -1).length / (double) total.memory();
            shares.add(new Share(
                    queue.path(),
                    percent(part(queue.entitlement().guarantee(), total), part(finer.guarantee(), magnified), slack),
                    percent(part(queue.entitlement().maximum(), total), part(finer.maximum(), magnified), slack)));
        }
        return shares;
    }

    private static List<QueueReport> queuesWith(Cluster cluster, Resources total) {
        NodeId id = new NodeId("cluster", 0);
        cluster.nodes()
                .register(
                        new NodeSpec(id, 0, "/default-rack", PartitionView.DEFAULT, total, ""),
                        NodeStatus.IDLE,
                        Set.of());
        List<QueueReport> queues = cluster.reports().queues().flatten().toList();
        cluster.nodes().unregister(id);
        return queues;
    }

    private static double part(Resources amount, Resources total) {
        return Math.min(1, (double) amount.memory() / total.memory());
    }

    private static double percent(double actual, double fine, double slack) {
        return BigDecimal.valueOf(100 * (Math.abs(actual - fine) <= slack ? fine : actual))
                .setScale(DECIMALS, RoundingMode.HALF_UP)
                .doubleValue();
    }
}
