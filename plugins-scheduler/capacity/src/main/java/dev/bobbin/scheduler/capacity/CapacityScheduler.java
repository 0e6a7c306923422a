package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Serves the queue that uses the least of its guarantee, and within it follows the queue's ordering policy. */
record CapacityScheduler(
        QueuePlan plan,
        QueueConfigs configs,
        Optional<ProportionalPreemption> preemption,
        AppliedSettings appliedSettings)
        implements Scheduler {
    @Override
    public Map<Harm, String> declaredHarms() {
        return preemption.filter(ProportionalPreemption::kills).isPresent()
                ? Map.of(Harm.KILLING, "preempts for queues below their share, as configured")
                : Map.of();
    }

    @Override
    public Rank rank(QueueView queue) {

        Entitlement entitlement = queue.entitlement();
        if (entitlement.guarantee().memory() == 0) {
            return new Rank(Double.POSITIVE_INFINITY, Capacities.share(queue, queue.used()));
        }
        // Both are measured against the cluster, as in Hadoop, since their dominant types may differ.
        double promised = Capacities.share(queue, entitlement.guarantee());
        return new Rank(Capacities.share(queue, queue.used()) / promised, -entitlement.weight());
    }

    @Override
    public Rank rank(ApplicationView application) {
        QueueView queue = application.queue();
        return (queue.isDraining() ? Ordering.FIFO : configs.leaf(queue).ordering()).rank(application);
    }

    @Override
    public List<Proposal> review(PartitionView partition) {
        List<Proposal> reservations = Scheduler.super.review(partition);
        return preemption.map(policy -> policy.review(partition, reservations)).orElse(reservations);
    }

    @Override
    public Optional<QueuePlan> queuePlan() {
        return Optional.of(plan);
    }
}
