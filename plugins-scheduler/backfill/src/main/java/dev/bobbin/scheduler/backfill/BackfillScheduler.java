package dev.bobbin.scheduler.backfill;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.CompletedRun;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.GangView;
import dev.bobbin.api.view.HoldView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Holds room for the first large ask in line that does not fit, and lends it to work that will end in time. Without predictions
 * that is EASY backfill. With them, small and short work also moves up the line, by no more than the patience.
 */
final class BackfillScheduler implements Scheduler {
    /** A job stands in line as if it had come later, by this many times what it would take on the whole partition. */
    private static final double DELAY_FACTOR = 30;

    /** A lone container is worth a hold from this part of an average node up. Smaller ones soon find room, or get a reservation. */
    private static final double LARGE = 0.5;

    private final BackfillSettings settings;

    /** Empty in textbook EASY. */
    private Optional<RunTimes> history = Optional.empty();

    BackfillScheduler(BackfillSettings settings) {
        this.settings = settings;
    }

    @Override
    public void open(PolicyHost host) {
        history = settings.predicts() ? Optional.of(new RunTimes(host)) : Optional.empty();
    }

    /** A job that has crashed at its start is run again once it is mended, and then takes its full time. */
    @Override
    public void completed(CompletedRun run) {
        history.filter(unused -> run.hasSucceeded()).ifPresent(runTimes -> runTimes.record(run));
    }

    /** The queue that has least of its guarantee comes first. */
    @Override
    public Rank rank(QueueView queue) {
        PartitionView partition = queue.partition();
        double used = partition.share(queue.used(), partition.total());
        double guaranteed = partition.share(queue.entitlement().guarantee(), partition.total());
        return new Rank(guaranteed > 0 ? used / guaranteed : Double.MAX_VALUE, used);
    }

    /** A rank that is a point in time ages without ever going stale. */
    @Override
    public Rank rank(ApplicationView application) {
        return new Rank(
                -application.priority(), waitingSince(application) + (settings.predicts() ? delay(application) : 0));
    }

    private double delay(ApplicationView application) {
        double share = application
                .pending()
                .dominantShareOf(application.queue().partition().total());
        // Estimates are too long, and predictions are often too short.
        double length = Math.sqrt((double) estimate(application).toMillis()
                * predicted(application).toMillis());
        return Math.min(
                DELAY_FACTOR * share * length, (double) settings.patience().toMillis());
    }

    /** One that is at work waits from when it asked for more, or a service would always be first. */
    private static long waitingSince(ApplicationView application) {
        return application.used().equals(application.usedByMasters())
                ? application.submittedAt()
                : application.asks().stream().mapToLong(AskView::askedAt).min().orElse(application.submittedAt());
    }

    @Override
    public Map<Harm, String> declaredHarms() {
        return Map.of(Harm.IDLENESS, "holds room for a large job, and lends it only to work that will end in time");
    }

    @Override
    public Optional<Proposal> propose(PartitionView partition) {
        return partition.root().nextAsk().map(ask -> {
            Optional<HoldView> hold = partition.hold();
            if (hold.isPresent()) {
                return mayUse(hold.get(), ask) ? Proposal.backfill(ask) : Proposal.place(ask);
            }
            return isLarge(ask, partition) ? Proposal.hold(ask) : Proposal.place(ask);
        });
    }

    private static boolean isLarge(AskView ask, PartitionView partition) {
        return ask.gang().isPresent()
                || ask.shape().dominantShareOf(partition.total())
                                * partition.nodes().size()
                        >= LARGE;
    }

    private boolean mayUse(HoldView hold, AskView ask) {
        ApplicationView application = ask.application();
        Duration estimate = estimate(application);
        return hold.leavesTimeFor(estimate)
                || (settings.predicts() && isWorthTheRisk(hold, application, estimate))
                || hasBetterRight(ask, hold);
    }

    /** Whether it should end in time and, if it takes all of its estimate, still ends within the holder's patience. */
    private boolean isWorthTheRisk(HoldView hold, ApplicationView application, Duration estimate) {
        long waited =
                application.queue().partition().now() - waitingSince(hold.ask().application());
        return estimate.plusMillis(waited).compareTo(settings.patience()) <= 0
                && hold.leavesTimeFor(predicted(application));
    }

    /** Room that is held beyond one queue's guarantee does not keep another from its own. */
    private static boolean hasBetterRight(AskView ask, HoldView hold) {
        QueueView own = ask.application().queue();
        QueueView holders = hold.ask().application().queue();
        return !own.path().equals(holders.path())
                && isGuaranteed(own, ask.gang().map(GangView::total).orElse(ask.shape()))
                && !isGuaranteed(holders, hold.room());
    }

    private static boolean isGuaranteed(QueueView queue, Resources more) {
        PartitionView partition = queue.partition();
        return partition.share(queue.used().plus(more), partition.total())
                <= partition.share(queue.entitlement().guarantee(), partition.total());
    }

    /** Holds are planned on estimates, so that the holder's start seldom slips. */
    @Override
    public OptionalLong expectedEnd(ContainerView container) {
        OptionalLong stated = container.expectedEnd();
        if (stated.isPresent()) {
            return stated;
        }
        // A master that still asks for containers will outlast them.
        ApplicationView application = container.application();
        long from = (container.isMaster() && !application.pending().isNone())
                ? application.queue().partition().now()
                : container.startedAt();
        return OptionalLong.of(from + estimate(application).toMillis());
    }

    /** The time that it is taken not to exceed. */
    private Duration estimate(ApplicationView application) {
        return application
                .estimate()
                .or(() -> history.flatMap(runTimes -> runTimes.ofLike(application)))
                .orElse(settings.defaultEstimate());
    }

    /** The time that it will probably take. A user's unlike jobs are no guide: one of seconds would shrink a stated day. */
    private Duration predicted(ApplicationView application) {
        Duration estimate = estimate(application);
        return history.flatMap(runTimes -> runTimes.ofLike(application))
                .filter(past -> past.compareTo(estimate) < 0)
                .orElse(estimate);
    }

    /** Only this scheduler's own holds keep room for a gang. */
    @Override
    public List<? extends GangView> gangsToHoldRoom(List<? extends GangView> waiting) {
        return List.of();
    }

    @Override
    public AppliedSettings appliedSettings() {
        return new AppliedSettings(settings.written(), List.of());
    }
}
