package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.api.view.GangView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.kernel.ledger.ApplicationAccount;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Footprint;
import dev.bobbin.kernel.ledger.Gang;
import dev.bobbin.kernel.ledger.Hold;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Load;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.time.Timers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps small work from starving large. A partition holds room for the ask that the scheduler proposes or else for a gang, and
 * grants it when all of that room has come.
 */
record Holds(Kernel kernel, HoldPlanner planner, RequestSolver solver, Granter granter) {
    /** Planning may visit every node, so a review tries only so many gangs. */
    private static final int MAX_NEW_PLANS = 4;

    /** For the same reason, a proposed hold stands for this long whatever changes. */
    private static final long LEAST_LIFE_MILLIS = 1000;

    /** A plugin's rule may depend on more than the kernel watches, so its own hold is planned afresh after so many reviews. */
    private static final int MAX_QUIET_REVIEWS = 10;

    static Refusal refusalFor(Ask holder) {
        return Refusal.notNow(Refusal.Reason.ROOM_HELD, holder.owner().id().toString());
    }

    /** Unless the scheduler has proposed a hold, chooses a gang and its nodes afresh if anything has changed. */
    void review(Partition partition) {
        Hold hold = partition.holdOrNull();
        if (hold != null && hold.isProposed()) {
            return;
        }
        if (hold != null && hold.reviews++ < MAX_QUIET_REVIEWS && wouldBeChosenAgain(hold, partition)) {
            // Its limits may have eased.
            hold.triedAt = -1;
            return;
        }
        Gang former = partition.holdingGang();
        release(partition);
        // It does not wait for the domain that it prefers, if it fits in another.
        if (former != null && !former.topology().isNone()) {
            solver.solveGang(former);
        }
        List<Gang> waiting = partition.gangs().all();
        if (!waiting.isEmpty()) {
            holdForFirstOf(kernel.policies.scheduler().gangsToHoldRoom(waiting), partition, former);
        }
    }

    private boolean wouldBeChosenAgain(Hold hold, Partition partition) {
        Gang holder = Objects.requireNonNull(hold.gang());
        List<Placement> placements = hold.plan().placements();
        long now = partition.now();
        return hold.takenAt == partition.nodeTable().version()
                && now < hold.replanAt
                && hold.isIntact()
                && holder.topology().isNone()
                && partition.lentNodes().isEmpty()
                && placements.stream().allMatch(each -> ((Ask) each.ask()).admits(Hold.nodeOf(each)))
                && planner.rivals(holder, hold.nodes()).isEmpty()
                && kernel.policies.scheduler().gangsToHoldRoom(partition.gangs().all()).stream()
                        .filter(view -> view == holder || (view instanceof Gang gang && gang.mayHoldRoom(now)))
                        .findFirst()
                        .equals(Optional.of(holder));
    }

    private void holdForFirstOf(List<? extends GangView> gangs, Partition partition, @Nullable Gang former) {
        Set<ApplicationAccount> stalled = gangs.isEmpty() ? Set.of() : HoldPlanner.stalled(partition);
        int tried = 0;
        for (GangView view : gangs) {
            if (view instanceof Gang gang
                    && gang.containers() > 0
                    && gang.application().partition() == partition
                    && (gang == former || (gang.mayHoldRoom(partition.now()) && tried++ < MAX_NEW_PLANS))) {
                Ask first = gang.members().get(0);
                Optional<Hold.Plan> plan = planner.eventually(first, stalled);
                if (plan.isPresent()) {
                    Hold hold = new Hold(first, plan.get(), OptionalLong.empty());
                    take(hold);
                    hold.takenAt = partition.nodeTable().version();
                    hold.replanAt = Reservations.nextStuck(partition);
                    return;
                }
            }
        }
    }

    /**
     * Commits a {@link Proposal.Hold}, and returns whether that changed anything.
     *
     * @param place places the ask as usual
     */
    boolean hold(Ask ask, long notBefore, BooleanSupplier place) {
        Partition partition = ask.partition();
        boolean isTaken = partition.hold().isPresent();
        if (!isTaken) {
            release(partition);
        }
        boolean isEarly = partition.now() < notBefore;
        boolean changed = isEarly ? setAside(ask) : ask.obstacle().isEmpty() && place.getAsBoolean();
        if (isTaken || !deservesHold(ask, isEarly)) {
            return changed;
        }
        Optional<Hold.Plan> plan = planner.soonest(ask, notBefore);
        plan.ifPresent(found -> take(new Hold(ask, found, OptionalLong.of(notBefore))));
        return changed || plan.isPresent();
    }

    private static boolean setAside(Ask ask) {
        Gang gang = ask.gangOrNull();
        Refusal passedOver = Refusal.notNow(Refusal.Reason.NOT_PROPOSED, "");
        return (gang == null ? NodeChooser.awaitAnyNode(ask, passedOver) : RequestSolver.passOver(gang))
                .setAside()
                .getAsBoolean();
    }

    /** Room would not help one container that waits for a limit or a preferred host, and one that is reserved has it already. */
    private static boolean deservesHold(Ask ask, boolean isEarly) {
        Gang gang = ask.gangOrNull();
        Optional<Refusal> obstacle = ask.obstacle().filter(refusal -> refusal.outlook() == Refusal.Outlook.NOT_NOW);
        if (gang != null || obstacle.isEmpty()) {
            return gang != null && gang.mayHoldRoom(ask.partition().now());
        }
        return ask.reservations() == 0 && (isEarly || obstacle.get().reason() == Refusal.Reason.NO_ROOM);
    }

    /** Whether a hold waits for the end of an application that may be unable to end without this ask. It must then be lent the room. */
    static boolean dependsOn(Ask ask) {
        Hold hold = ask.partition().holdOrNull();
        return hold != null
                && hold.awaited(ask.owner()).stream()
                        .anyMatch(container -> container.isMaster() || Reservations.isStuck(container.node()));
    }

    /** Commits a {@link Proposal.Backfill}, like {@link #hold}. */
    boolean backfill(Ask ask, BooleanSupplier place) {
        Partition partition = ask.partition();
        Hold hold = partition.holdOrNull();
        Gang gang = ask.gangOrNull();
        if (hold == null || !hold.isProposed() || hold.isFor(ask) || (gang != null && !RequestSolver.addsUp(gang))) {
            return place.getAsBoolean();
        }
        Ledger ledger = kernel.ledger;
        boolean changed = ledger.drafts().tentatively(() -> {
            hold.isLent = true;
            ledger.drafts().note(() -> hold.isLent = false);
            hold.asks().forEach(holder -> ledger.claims().suspend(holder, ledger.drafts()));
            return place.getAsBoolean();
        });
        if (gang != null && ask.count() == 0 && partition.root().nextAsk().isPresent()) {
            // The hold may move to the nodes that the gang has taken, and leave its idle ones to the asks behind.
            lapse(partition);
        }
        return changed;
    }

    /** Commits a {@link Proposal.Wake}. */
    void wake(Partition partition, long time) {
        if (time > partition.now()) {
            partition.wakeAt(time, kernel.timers.at(time, partition::retryAll));
        }
    }

    private void take(Hold hold) {
        kernel.ledger.claims().reserve(hold);
        hold.ask().partition().hold(hold);
        hold.until().ifPresent(time -> hold.timer = kernel.timers.at(time, () -> {}));
    }

    private void release(Partition partition) {
        Hold hold = partition.holdOrNull();
        if (hold != null) {
            partition.hold(null);
            unreserve(hold);
        }
    }

    /** The claims of a preemption stay. */
    private void unreserve(Hold hold) {
        for (Ask ask : hold.asks()) {
            ask.reservedNodes().stream()
                    .filter(node -> !node.isClaimed())
                    .toList()
                    .forEach(node -> kernel.ledger.claims().unreserve(ask, node));
        }
    }

    private void lapse(Partition partition) {
        partition.retryAll();
        release(partition);
    }

    /** Loans that have been warned for a hold would get a new grace with the next one. */
    private void lapseIfDue(Partition partition) {
        Hold hold = partition.holdOrNull();
        if (hold == null || !hold.isProposed()) {
            return;
        }
        long now = partition.now();
        boolean isOutdated = (hold.until().isEmpty() || !hold.isCurrent())
                && now - hold.madeAt() >= LEAST_LIFE_MILLIS
                && hold.nodes().stream().allMatch(node -> node.warned().isEmpty());
        if (isOutdated || now >= hold.until().orElse(Timers.NEVER) || !hold.isIntact()) {
            lapse(partition);
        }
    }

    /** Grants the holder if all its room has come, and returns whether it did. */
    boolean honour(Partition partition) {
        lapseIfDue(partition);
        Hold hold = partition.holdOrNull();
        if (hold == null
                || hold.hasFailed
                || hold.triedAt == partition.nodeTable().version()
                || partition.now() < hold.notBefore()) {
            return false;
        }
        boolean isGranted = hasRoom(hold) && hold.isIntact() && isAllowed(hold) && grant(hold);
        hold.triedAt = partition.nodeTable().version();
        return isGranted;
    }

    private boolean hasRoom(Hold hold) {
        Map<Node, Load> loads = new HashMap<>();
        for (Placement placement : hold.plan().placements()) {
            Node node = Hold.nodeOf(placement);
            Footprint footprint = ((Ask) placement.ask()).footprint();
            Load load = loads.computeIfAbsent(node, Node::load);
            if (!kernel.ledger.enforcement().fitsBeside(load, footprint, node)) {
                return false;
            }
            loads.put(node, load.plus(footprint, node));
        }
        return true;
    }

    private boolean isAllowed(Hold hold) {
        Gang gang = hold.gang();
        return gang == null
                ? kernel.limits.check(hold.ask()).isEmpty()
                : kernel.limits.check(gang).isEmpty() && gang.topology().allows(hold.nodes());
    }

    /** To give up its reservations counts as a change, so a hold that fails is planned afresh within a second. */
    private boolean grant(Hold hold) {
        unreserve(hold);
        boolean isGranted = granter.grantTogether(hold.plan().placements()).isEmpty();
        if (!isGranted) {
            hold.hasFailed = true;
            kernel.ledger.claims().reserve(hold);
        }
        return isGranted;
    }
}
