package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.Refusal.Reason;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Gang;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the scheduler's proposals, and enters those that pass in the ledger. It takes nothing on trust. */
record Committer(
        Ledger ledger,
        Policies policies,
        StallDetector stalls,
        Granter granter,
        RequestSolver solver,
        Holds holds,
        Reservations reservations,
        Preemptions preemptions) {
    /** Commits or refuses a proposal from a partition's turn, and returns whether that turn goes on: whether anything changed. */
    boolean commit(Proposal proposal, Partition partition) {
        if (proposal instanceof Proposal.Place place) {
            List<Placement> placements = place.placements();
            return (placements.size() == 1 && placements.get(0).ask() instanceof Ask ask && Holds.dependsOn(ask))
                    ? holds.backfill(ask, () -> place(placements))
                    : place(placements);
        }
        if (proposal instanceof Proposal.Hold hold) {
            return (hold.ask() instanceof Ask ask && ask.count() > 0)
                    ? holds.hold(ask, hold.notBefore(), () -> commit(Proposal.place(ask), partition))
                    : place(hold.ask());
        }
        if (proposal instanceof Proposal.Backfill backfill) {
            return backfill.ask() instanceof Ask ask ? holds.backfill(ask, () -> place(ask)) : place(backfill.ask());
        }
        if (proposal instanceof Proposal.Wake wake) {
            holds.wake(partition, wake.time());
            return false;
        }
        if (proposal instanceof Proposal.Reserve reserve) {
            return reservations.reserve(reserve);
        }
        if (ledger.isPartial()) {
            return false;
        }
        return proposal instanceof Proposal.Preempt preempt
                ? preemptions.preempt(preempt)
                : preemptions.reclaim((Proposal.Reclaim) proposal);
    }

    private boolean place(AskView ask) {
        return place(List.of(new Placement(ask, Optional.empty())));
    }

    /** To propose any part of a gang is to propose all of it, on the nodes that the placement handler finds. */
    private boolean place(List<Placement> placements) {
        if (placements.size() == 1 && gangOf(placements.get(0)) == null) {
            return placeOne(placements.get(0));
        }
        Set<Gang> gangs = new LinkedHashSet<>();
        List<Placement> others = new ArrayList<>();
        for (Placement placement : placements) {
            Gang gang = gangOf(placement);
            Optional<Refusal> obstacle =
                    gang == null ? Optional.empty() : placement.ask().obstacle();
            if (obstacle.isPresent()) {
                stalls.impossible(policies.scheduler(), (Ask) placement.ask(), obstacle.get());
                return false;
            }
            if (gang == null) {
                others.add(placement);
            } else {
                gangs.add(gang);
            }
        }
        if (gangs.isEmpty()) {
            return granter.grantTogether(others)
                    .map(failure -> refuse(others, failure))
                    .orElse(true);
        }
        boolean isOneGang = gangs.size() == 1 && others.isEmpty();
        return isOneGang ? solver.solve((Ask) placements.get(0).ask()) : placeWithGangs(others, gangs);
    }

    private static @Nullable Gang gangOf(Placement placement) {
        return placement.ask() instanceof Ask ask ? ask.gangOrNull() : null;
    }

    /** The other placements go first, and each gang is solved in the room that is left. */
    private boolean placeWithGangs(List<Placement> others, Set<Gang> gangs) {
        List<Placement> all = new ArrayList<>(others);
        Optional<Granter.Failure> failure = ledger.drafts().tentatively(() -> granter.draft(others));
        boolean isSolved = failure.isEmpty() && ledger.drafts().tentatively(() -> addGangs(gangs, all));
        if (isSolved && granter.grantTogether(all).isEmpty()) {
            return true;
        }
        boolean changed =
                failure.map(failed -> refuse(others, failed)).orElseGet(() -> setAside(others, RequestSolver.GANG));
        for (Gang gang : gangs) {
            changed |= RequestSolver.passOver(gang).setAside().getAsBoolean();
        }
        return changed;
    }

    /** Drafts some placements, adds those of the gangs to them, and returns whether all fit. */
    private boolean addGangs(Set<Gang> gangs, List<Placement> placements) {
        if (granter.draft(placements).isPresent()) {
            return false;
        }
        for (Gang gang : gangs) {
            List<Placement> found = solver.search(gang);
            if (found.isEmpty() || granter.draft(found).isPresent()) {
                return false;
            }
            placements.addAll(found);
        }
        return true;
    }

    private boolean placeOne(Placement placement) {
        PlacementResult result = granter.judge(placement);
        if (placement.ask() instanceof Ask ask
                && ask.isRequest()
                && placement.node().isEmpty()
                && isForHandler(result)) {
            Optional<Refusal> obstacle = ask.obstacle();
            if (obstacle.isEmpty()) {
                return solver.solve(ask);
            }
            result = new PlacementResult.Refused(obstacle.get(), () -> false);
        }
        if (result instanceof PlacementResult.Fits fits) {
            granter.grant((Ask) placement.ask(), fits.node());
            return true;
        }
        PlacementResult.Refused refused = (PlacementResult.Refused) result;
        boolean wasInLine = refused.setAside().getAsBoolean();
        if (placement.ask() instanceof Ask ask && (!wasInLine || Granter.isForeseeable(refused.refusal()))) {
            stalls.impossible(policies.scheduler(), ask, refused.refusal());
        }
        return wasInLine;
    }

    /** Limits and a lack of room hold back a scheduling request like any other ask. */
    private static boolean isForHandler(PlacementResult result) {
        return !(result instanceof PlacementResult.Refused refused)
                || refused.refusal().reason() == Reason.CONSTRAINT;
    }

    /** A group's refusal does not hold for its shapes, so only its own asks are set aside. */
    private static boolean setAside(List<Placement> group, Refusal refusal) {
        boolean changed = false;
        for (Placement placement : group) {
            if (placement.ask() instanceof Ask ask && ask.count() > 0) {
                changed |= NodeChooser.awaitAnyNode(ask, refusal).setAside().getAsBoolean();
            }
        }
        return changed;
    }

    private boolean refuse(List<Placement> placements, Granter.Failure failure) {
        Refusal refusal = failure.refusal();
        boolean changed = setAside(placements, refusal);
        int index = failure.index();
        if (placements.get(index).ask() instanceof Ask ask
                && (!changed
                        || Granter.isForeseeable(refusal)
                        || exceedsMaximum(ask, placements.subList(0, index), refusal))) {
            stalls.impossible(policies.scheduler(), ask, refusal);
        }
        return changed;
    }

    /** Whether the group would be too large for the queue that refused it, even if that were empty. */
    private boolean exceedsMaximum(Ask last, List<Placement> earlier, Refusal refusal) {
        Resources inQueue = earlier.stream()
                .map(placement -> (Ask) placement.ask())
                .filter(ask -> ask.owner()
                        .queue()
                        .lineage()
                        .anyMatch(queue -> queue.path().equals(refusal.subject())))
                .map(Ask::shape)
                .reduce(Resources.NONE, Resources::plus);
        return refusal.reason() == Reason.QUEUE_MAXIMUM
                && !inQueue.isNone()
                && !ledger.enforcement().fitsQueue(inQueue, last.shape(), refusal.limit());
    }

    /** What would come of one container of an ask, on the best node. That one of a gang fits proves nothing. */
    PlacementResult judge(Ask ask) {
        Gang gang = ask.gangOrNull();
        return gang == null ? granter.judge(new Placement(ask, Optional.empty())) : RequestSolver.passOver(gang);
    }
}
