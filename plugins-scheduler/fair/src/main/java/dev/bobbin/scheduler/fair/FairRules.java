package dev.bobbin.scheduler.fair;

import static java.util.Map.entry;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Steady fair shares as guarantees, with placement and the limits on applications and their masters. */
record FairRules(
        Allocations allocations,
        Placement placement,
        RunningLimits running,
        MasterShareLimit masters,
        Optional<Duration> recallGrace)
        implements QueueRules {
    @Override
    public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
        return placement.choose(applicant, queues);
    }

    @Override
    public Resources rootMaximum(PartitionView partition) {
        return allocations.rootMaximum(partition);
    }

    @Override
    public List<Entitlement> divide(QueueView parent, List<String> children) {

        List<FairShares.Claimant> claimants = children.stream()
                .map(path -> allocations.claimant(path, parent))
                .toList();
        List<Resources> shares = FairShares.divide(parent.entitlement().guarantee(), claimants);
        return IntStream.range(0, children.size())
                .mapToObj(index -> new Entitlement(
                        shares.get(index),
                        claimants.get(index).maximum(),
                        claimants.get(index).weight()))
                .toList();
    }

    /** A limit that waiting cannot lift is named before one that it can. */
    @Override
    public Optional<Refusal> limit(AskView ask) {
        Optional<Refusal> tooMany = running.check(ask.application());
        if (!ask.isMaster()) {
            return tooMany;
        }
        Limit<Double> share = allocations.of(ask.application().queue().path()).masterShare();
        return tooMany.isEmpty() || share.value() == 0 ? masters.check(ask) : tooMany;
    }

    @Override
    public boolean limitsByKind() {
        return true;
    }

    @Override
    public Optional<QueueLimits> limits(QueueView queue) {
        QueueSettings settings = allocations.of(queue.path());
        Resources ceiling = settings.maximum().value() instanceof Bound.Amounts most
                ? most.amounts().max(settings.minimum().of(queue.partition().total()))
                : Resources.NONE;
        return Optional.of(new QueueLimits(
                ceiling,
                allocations.nearest(queue.path()).preemption().mayLose(),
                running.stated(queue),
                masters.assured(queue),
                Optional.empty()));
    }

    @Override
    public Map<String, Object> describe(QueueView queue) {
        QueueSettings settings = allocations.of(queue.path());
        boolean isIdle = queue.parent().isPresent() && !BusyShares.isBusy(queue);
        return Map.ofEntries(
                entry("maxParallelApps", settings.running().value()),
                entry(
                        "configuredMinResource",
                        settings.minimum().of(queue.partition().total())),
                entry("AMResourceLimit", queue.children().isEmpty() ? masters.of(queue) : Resources.NONE),
                entry(
                        "fairResources",
                        isIdle ? Resources.NONE : masters.shares().of(queue)),
                entry("schedulingPolicy", settings.policy().label()),
                entry(
                        "preemptable",
                        allocations.nearest(queue.path()).preemption().mayLose()));
    }
}
