package dev.bobbin.testkit.conformance;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.Metric;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.CompletedRun;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.GangView;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.testkit.conformance.CallMonitor.CallMode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Passes a scheduler's answers on to the kernel, and objects to those that it could have known to be wrong. The kernel
 * would merely refuse them.
 *
 * @param waitsUntil the latest time for which it has said that it waits
 */
record CheckedScheduler(Scheduler scheduler, PluginUnderTest subject, AtomicLong waitsUntil) implements Scheduler {
    CheckedScheduler(Scheduler scheduler, PluginUnderTest subject) {
        this(scheduler, subject, new AtomicLong());
    }

    @Override
    public void open(PolicyHost host) {
        scheduler.open(host);
    }

    @Override
    public void close(PolicyHost host) {
        scheduler.close(host);
    }

    @Override
    public List<Metric> metrics(List<? extends PartitionView> partitions) {
        return scheduler.metrics(partitions);
    }

    @Override
    public Map<Harm, String> declaredHarms() {
        return scheduler.declaredHarms();
    }

    @Override
    public Rank rank(QueueView queue) {
        return steady(() -> scheduler.rank(queue), "the queue " + queue.path());
    }

    @Override
    public Rank rank(ApplicationView application) {
        return steady(() -> scheduler.rank(application), "an application");
    }

    @Override
    public long rankStaleAt(QueueView queue) {
        return scheduler.rankStaleAt(queue);
    }

    @Override
    public long rankStaleAt(ApplicationView application) {
        return scheduler.rankStaleAt(application);
    }

    private Rank steady(Supplier<Rank> ranking, String what) {
        Rank rank = ranking.get();
        Rank again = ranking.get();
        subject.require(
                !Double.isNaN(rank.first()) && !Double.isNaN(rank.second()),
                () -> "rank gave " + rank + " for " + what + ". Look for a division by zero.");
        subject.require(
                rank.equals(again),
                () -> "rank gave " + rank + " and then " + again + " for " + what + ", which had not changed.");
        return rank;
    }

    @Override
    public Optional<Proposal> propose(PartitionView partition) {
        Optional<Proposal> proposal = scheduler.propose(partition);
        proposal.ifPresent(this::judge);
        proposal.ifPresent(this::noteWait);
        return proposal;
    }

    /** Its proposals are committed one after another, so only the first can be judged by the views as they are. */
    @Override
    public List<Proposal> review(PartitionView partition) {
        List<Proposal> proposals = scheduler.review(partition);
        proposals.stream().limit(1).forEach(this::judge);
        proposals.forEach(this::noteWait);
        return proposals;
    }

    @Override
    public List<? extends GangView> gangsToHoldRoom(List<? extends GangView> waiting) {
        return scheduler.gangsToHoldRoom(waiting);
    }

    @Override
    public OptionalLong expectedEnd(ContainerView container) {
        return scheduler.expectedEnd(container);
    }

    @Override
    public void completed(CompletedRun run) {
        scheduler.completed(run);
    }

    private void noteWait(Proposal proposal) {
        if (proposal instanceof Proposal.Wake wake) {
            waitsUntil.accumulateAndGet(wake.time(), Math::max);
        } else if (proposal instanceof Proposal.Hold hold) {
            waitsUntil.accumulateAndGet(hold.notBefore(), Math::max);
        }
    }

    private void judge(Proposal proposal) {
        if (!(proposal instanceof Proposal.Place place)) {
            return;
        }
        Map<NodeId, Resources> loads = new HashMap<>();
        for (Proposal.Placement placement : place.placements()) {
            requireRoomInQueue(placement.ask());
            placement.node().ifPresent(node -> {
                Resources load = loads.getOrDefault(node.id(), node.used())
                        .plus(placement.ask().shape());
                loads.put(node.id(), load);
                requireRoom(node, load);
                subject.require(
                        placement.ask().fitsOn(node),
                        () -> "It proposed " + node.id() + " for an ask for which fitsOn is false there.");
            });
        }
    }

    private void requireRoom(NodeView node, Resources load) {
        ResourceTypes types = subject.configuration().resourceTypes();
        subject.require(
                load.fitsIn(node.capacity()),
                () -> "It proposed to overfill " + node.id() + ", with " + types.format(load) + " where there is "
                        + types.format(node.capacity()) + ".");
    }

    private void requireRoomInQueue(AskView ask) {
        ask.obstacle()
                .ifPresent(obstacle -> subject.require(
                        obstacle.reason() != Refusal.Reason.QUEUE_MAXIMUM,
                        () -> "It proposed an ask that the maximum of " + obstacle.subject()
                                + " holds back. Take asks from nextAsk(), or pass over those with an obstacle()."));
    }

    @Override
    public List<? extends AskView> borrowers(PartitionView lender, List<? extends AskView> waiting) {
        return scheduler.borrowers(lender, waiting);
    }

    @Override
    public Optional<Comparator<ContainerView>> victimOrder() {
        return scheduler.victimOrder();
    }

    @Override
    public Optional<QueuePlan> queuePlan() {
        return scheduler
                .queuePlan()
                .map(plan -> new QueuePlan(
                        plan.root(),
                        subject.monitor().over(QueueRules.class, plan.rules(), CallMode.NON_BLOCKING),
                        plan.step(),
                        subject.monitor().over(LocalityDelay.class, plan.localityDelay(), CallMode.NON_BLOCKING),
                        plan.calculator()));
    }
}
