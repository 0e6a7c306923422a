package dev.bobbin.scheduler.decay;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.Metric;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Shares a parent queue among its children by their guarantees, each halved for every time that its past use has been its due. So
 * a queue that has had too much gets less, and never nothing, until the past is even. Within a leaf, the user who has had the
 * least goes first.
 */
final class DecayScheduler implements Scheduler {
    /** However much a queue has had, it keeps a sixteenth of its weight. */
    private static final double MAX_HALVINGS = 4;

    private final PastUse past = new PastUse();

    @Override
    public Map<Harm, String> declaredHarms() {
        return Map.of(
                Harm.STARVATION, "keeps a queue that has had too much below its guarantee, until the past is even");
    }

    @Override
    public Rank rank(QueueView queue) {
        double held = PastUse.share(queue, queue.used());
        double guarantee = PastUse.share(queue, queue.entitlement().guarantee());
        double overuse = past.overuse(queue);
        return guarantee == 0
                ? new Rank(Double.POSITIVE_INFINITY, held)
                : new Rank(held / (guarantee * weight(overuse)), overuse);
    }

    private static double weight(double overuse) {
        return Math.pow(0.5, Math.min(overuse, MAX_HALVINGS));
    }

    @Override
    public Rank rank(ApplicationView application) {
        return new Rank(-application.priority(), past.ofUser(application));
    }

    @Override
    public long rankStaleAt(QueueView queue) {
        return past.staleAt();
    }

    @Override
    public long rankStaleAt(ApplicationView application) {
        return past.staleAt();
    }

    @Override
    public List<Metric> metrics(List<? extends PartitionView> partitions) {
        List<Metric> metrics = new ArrayList<>();
        partitions.forEach(partition -> addBelow(partition.root(), metrics));
        return metrics;
    }

    private void addBelow(QueueView parent, List<Metric> metrics) {
        for (QueueView queue : parent.children()) {
            if (past.of(queue) > 0) {
                metrics.add(Metric.gauge(
                                "overuse_ratio",
                                "A queue's past use over its due, among its siblings.",
                                past.overuse(queue))
                        .with("partition", queue.partition().name())
                        .with("queue", queue.path()));
                addBelow(queue, metrics);
            }
        }
    }
}
