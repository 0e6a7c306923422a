package dev.bobbin.scheduler.fair;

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
final class FairRules implements QueueRules {
    private final Allocations allocations;
    private final Placement placement;
    private final RunningLimits running;
    private final MasterShareLimit masters;
    private final Optional<Duration> recallGrace;

    FairRules(Allocations allocations, SiteSettings site) {
        this.allocations = allocations;
        placement = new Placement(allocations, site);
        running = new RunningLimits(allocations);
        masters = new MasterShareLimit(allocations);
        recallGrace = site.preempting().map(SiteSettings.Preempting::grace);
    }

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
        boolean admitsNoMaster = ask.isMaster()
                && allocations
                                .of(ask.application().queue().path())
                                .masterShare()
                                .value()
                        == 0;
        return ask.isMaster() && (tooMany.isEmpty() || admitsNoMaster) ? masters.check(ask) : tooMany;
    }

    @Override
    public Optional<QueueLimits> limits(QueueView queue) {
        QueueSettings settings = allocations.of(queue.path());
        Resources ceiling = settings.maximum().value() instanceof Bound.Amounts most
                ? most.amounts().max(settings.minimum().of(queue.partition().total()))
                : Resources.NONE;
        return Optional.of(new QueueLimits(
                ceiling,
                allocations.preemptionOf(queue.path()).mayLose(),
                running.stated(queue),
                masters.assured(queue),
                Optional.empty()));
    }

    @Override
    public Map<String, Object> describe(QueueView queue) {
        QueueSettings settings = allocations.of(queue.path());
        boolean isIdle = queue.parent().isPresent()
                && queue.used().isNone()
                && queue.pending().isNone();
        return Map.of(
                "maxParallelApps",
                settings.running().value(),
                "configuredMinResource",
                settings.minimum().of(queue.partition().total()),
                "AMResourceLimit",
                queue.children().isEmpty() ? masters.of(queue) : Resources.NONE,
                "fairResources",
                isIdle ? Resources.NONE : masters.instantaneousShare(queue),
                "schedulingPolicy",
                switch (settings.policy()) {
                    case FAIR, UNNAMED -> "fair";
                    case DRF -> "DRF";
                    case FIFO -> "FIFO";
                },
                "preemptable",
                allocations.preemptionOf(queue.path()).mayLose());
    }

    @Override
    public Optional<Duration> recallGrace() {
        return recallGrace;
    }
}
