package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A queue's {@code capacity} and {@code maximum-capacity}, each with a value for every resource type. */
record Capacities(List<CapacityValue> guaranteed, List<CapacityValue> maximum) {
    /** Without it, 29 percent of 100 could round down to 28. */
    static final double ROUNDING_SLACK = 1e-6;

    /** Divides a parent's entitlement among its children. */
    static List<Entitlement> divide(Entitlement parent, List<Capacities> children) {
        int types = parent.maximum().length();
        long[][] guarantees = new long[children.size()][types];
        long[][] maximums = new long[children.size()][types];
        for (int type = 0; type < types; type++) {
            double[] shares = CapacityValue.divide((double) parent.guarantee().get(type), guarantees(children, type));
            for (int child = 0; child < shares.length; child++) {
                double ceiling = children.get(child).maximum.get(type).ceiling((double)
                        parent.maximum().get(type));
                maximums[child][type] = (long) (ceiling + ROUNDING_SLACK);
                // Hadoop leaves a guarantee above the maximum as it is, and ranks and user limits follow it.
                guarantees[child][type] = (long) (shares[child] + ROUNDING_SLACK);
            }
        }
        // Dividing at least one mebibyte gives weights even before the first node registers.
        double memory = (double) Math.max(1, parent.guarantee().memory());
        double[] weights = CapacityValue.divide(memory, guarantees(children, Resources.MEMORY));
        return IntStream.range(0, children.size())
                .mapToObj(child -> new Entitlement(
                        Resources.of(guarantees[child]), Resources.of(maximums[child]), weights[child] / memory))
                .toList();
    }

    /** How much of a queue's partition an amount is, by the calculator in force. */
    static double share(QueueView queue, Resources amount) {
        PartitionView partition = queue.partition();
        return partition.share(amount, partition.total());
    }

    /** The same maximum, without a guarantee. */
    Capacities unguaranteed() {
        return new Capacities(
                Collections.nCopies(guaranteed.size(), new CapacityValue(CapacityValue.Form.PERCENT, 0)), maximum);
    }

    /** The guarantees of one type. */
    static List<CapacityValue> guarantees(List<Capacities> queues, int type) {
        return queues.stream().map(queue -> queue.guaranteed.get(type)).toList();
    }
}
