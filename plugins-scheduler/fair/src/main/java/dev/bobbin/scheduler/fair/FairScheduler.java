package dev.bobbin.scheduler.fair;

import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Each queue orders its children, or its applications, by its own policy. */
final class FairScheduler implements Scheduler {
    private final QueuePlan plan;
    private final Allocations allocations;
    private final boolean isWeightedBySize;
    private final Optional<FairSharePreemption> preemption;
    private final AppliedSettings applied;

    FairScheduler(QueuePlan plan, Allocations allocations, SiteSettings site, AppliedSettings applied) {
        this.plan = plan;
        this.applied = applied;
        this.allocations = allocations;
        isWeightedBySize = site.isWeightedBySize();
        preemption = site.preempting()
                .map(settings -> new FairSharePreemption(
                        allocations, settings, new InstantaneousShares(allocations, this::weight)));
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
        return allocations
                .of(queue.path())
                .policy()
                .rank(
                        application.used(),
                        application.pending(),
                        Resources.NONE,
                        weight(application),
                        queue.partition());
    }

    private double weight(ApplicationView application) {
        return isWeightedBySize
                ? Math.log1p((double) application.used().memory()
                        + application.pending().memory())
                : 1;
    }

    @Override
    public List<Proposal> review(PartitionView partition) {
        return Stream.concat(
                        preemption.stream().flatMap(preempting -> preempting.review(partition).stream()),
                        Scheduler.super.review(partition).stream())
                .toList();
    }

    @Override
    public AppliedSettings appliedSettings() {
        return applied;
    }

    @Override
    public Optional<QueuePlan> queuePlan() {
        return Optional.of(plan);
    }
}
