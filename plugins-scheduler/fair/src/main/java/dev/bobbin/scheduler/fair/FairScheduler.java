package dev.bobbin.scheduler.fair;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Each queue orders its children, or its applications, by its own policy. */
record FairScheduler(
        QueuePlan plan,
        Allocations allocations,
        SiteSettings site,
        Optional<FairSharePreemption> preemption,
        AppliedSettings appliedSettings)
        implements Scheduler {
    @Override
    public Map<Harm, String> declaredHarms() {
        Map<Harm, String> harms = new EnumMap<>(Harm.class);
        preemption.ifPresent(
                unused -> harms.put(Harm.KILLING, "preempts for those starved of their share, as configured"));
        if (allocations.hasMinimums()) {
            harms.put(
                    Harm.STARVATION,
                    "serves queues below their minResources first, even where those exceed their share");
        }
        return harms;
    }

    @Override
    public Rank rank(QueueView queue) {
        Resources minimum = queue.isDraining()
                ? Resources.NONE
                : allocations.of(queue.path()).minimum().of(queue.partition().total());
        double weight = queue.isDraining()
                ? queue.entitlement().weight()
                : allocations.of(queue.path()).weight();
        return allocations.policyOver(queue).rank(queue.used(), queue.pending(), minimum, weight, queue.partition());
    }

    @Override
    public Rank rank(ApplicationView application) {
        QueueView queue = application.queue();
        SchedulingPolicy policy = allocations.of(queue.path()).policy();
        return policy.rank(
                application.used(), application.pending(), Resources.NONE, site.weight(application), queue.partition());
    }

    @Override
    public List<Proposal> review(PartitionView partition) {
        return Stream.concat(
                        preemption.stream().flatMap(preempting -> preempting.review(partition).stream()),
                        Scheduler.super.review(partition).stream())
                .toList();
    }

    @Override
    public Optional<QueuePlan> queuePlan() {
        return Optional.of(plan);
    }
}
