package dev.bobbin.scheduler.capacity;

import static dev.bobbin.scheduler.capacity.Capacities.share;

import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * What each queue would hold if containers could be moved freely, as the calculator's share of the partition. Siblings
 * divide their parent's share in proportion to their guarantees, none getting more than it wants or less than it holds
 * beyond the reach of preemption. Those without a guarantee divide the rest equally.
 */
final class IdealShares {
    /** Far less than any container, and far more than the error of the arithmetic. */
    static final double SLACK = 1e-12;

    private static final int BISECTIONS = 100;

    private record Range(double least, double most) {
        double clamp(double share) {
            return Math.max(least, Math.min(most, share));
        }
    }

    private final RunnableDemand demand;
    private final Predicate<QueueView> isPreemptable;
    private final Map<QueueView, Range> ranges = new HashMap<>();
    private final Map<QueueView, Double> ideals = new HashMap<>();

    IdealShares(PartitionView partition, RunnableDemand demand, Predicate<QueueView> isPreemptable) {
        this.demand = demand;
        this.isPreemptable = isPreemptable;
        measure(partition.root());
        assign(partition.root(), 1);
    }

    /** How many of an ask's containers fit in a share. */
    static int containers(double share, AskView ask) {
        return (int) Math.max(0, (share + SLACK) / share(ask.application().queue(), ask.shape()));
    }

    double of(QueueView queue) {
        return ideals.getOrDefault(queue, 0.0);
    }

    private Range measure(QueueView queue) {
        double least = 0;
        double most = 0;
        if (queue.children().isEmpty()) {
            least = queue.used().isNone() ? 0 : share(queue, isPreemptable.test(queue) ? queue.floor() : queue.used());
            most = share(queue, queue.used().plus(demand.total(queue)));
        }
        for (QueueView child : queue.children()) {
            Range range = measure(child);
            least += range.least();
            most += range.most();
        }
        Range range =
                new Range(least, Math.min(most, share(queue, queue.entitlement().maximum())));
        ranges.put(queue, range);
        return range;
    }

    private void assign(QueueView queue, double share) {
        ideals.put(queue, share);
        List<? extends QueueView> busy = queue.children().stream()
                .filter(child -> range(child).clamp(1) > 0)
                .toList();
        List<? extends QueueView> guaranteed =
                busy.stream().filter(child -> guarantee(child) > 0).toList();
        List<? extends QueueView> others =
                busy.stream().filter(child -> guarantee(child) == 0).toList();
        double untouchable =
                others.stream().mapToDouble(child -> range(child).least()).sum();
        fill(guaranteed, this::guarantee, share - untouchable);
        fill(
                others,
                child -> 1,
                share - guaranteed.stream().mapToDouble(this::of).sum());
    }

    /** Finds the highest common rate at which the queues' weighted shares fit in the whole. */
    private void fill(List<? extends QueueView> queues, ToDoubleFunction<QueueView> weight, double whole) {
        double[] weights = queues.stream().mapToDouble(weight).toArray();
        List<Range> bounds = queues.stream().map(this::range).toList();
        DoubleUnaryOperator sum = rate -> IntStream.range(0, weights.length)
                .mapToDouble(index -> bounds.get(index).clamp(rate * weights[index]))
                .sum();
        double low = 0;
        double high = 1 / Arrays.stream(weights).min().orElse(1);
        for (int step = 0; step < BISECTIONS && weights.length > 0; step++) {
            double middle = (low + high) / 2;
            if (sum.applyAsDouble(middle) <= whole) {
                low = middle;
            } else {
                high = middle;
            }
        }
        for (int index = 0; index < weights.length; index++) {
            assign(queues.get(index), bounds.get(index).clamp(low * weights[index]));
        }
    }

    private Range range(QueueView queue) {
        return Objects.requireNonNull(ranges.get(queue));
    }

    private double guarantee(QueueView queue) {
        return share(queue, queue.entitlement().guarantee());
    }
}
