package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.ApplicationAccount;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Gang;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Load;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.ReservationTable;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Takes containers back for a claimant. Victims are warned only if their room on one node, taken together, lets the
 * claimant run there. That room is then reserved, and a victim is killed only while the reservation still needs it. The
 * scheduler's victims must be within the {@link KillBudget}, both when they are warned and when they are killed.
 */
record Preemptions(
        Ledger ledger,
        Policies policies,
        QueueLimiter limits,
        Reservations reservations,
        Timers timers,
        KillBudget budget,
        OutcomeMeter meter,
        KernelOwner owner) {
    private static final Duration MAX_GRACE = Duration.ofDays(1);

    private static final Comparator<Container> NEWEST_FIRST = Comparator.comparingLong(Container::startedAt)
            .thenComparingLong(container -> container.id().number())
            .reversed();

    private static final Comparator<Container> LOANS_FIRST_AND_MASTERS_LAST =
            Comparator.comparing(Container::isMaster).thenComparing(container -> !container.isBorrowed());

    /**
     * Who may be taken for a claim, and when.
     *
     * @param isSchedulers whether the scheduler has asked for it. Otherwise the kernel takes back a loan
     */
    private record ClaimTerms(Predicate<Container> mayTake, long killAt, boolean isSchedulers) {}

    /** Returns whether room was claimed. */
    boolean preempt(Proposal.Preempt proposal) {
        List<Container> victims = proposal.victims().stream()
                .filter(Container.class::isInstance)
                .map(Container.class::cast)
                .filter(victim -> victim.stage() != Container.Stage.ENDED)
                .toList();
        return proposal.claimant() instanceof Ask claimant
                && victims.stream().map(Container::node).distinct().count() == 1
                && mayClaim(claimant)
                && claim(
                        claimant,
                        victims.get(0).node(),
                        victims,
                        new ClaimTerms(victim -> true, killAt(proposal.grace()), true));
    }

    /** Returns whether any room was claimed. */
    boolean reclaim(Proposal.Reclaim proposal) {
        if (!(proposal.claimant() instanceof Ask claimant)) {
            return false;
        }
        Donors donors = new Donors(proposal.donors(), claimant.partition());
        ClaimTerms terms = new ClaimTerms(donors::canSpare, killAt(proposal.grace()), true);
        long withheld = meter.withheld();
        int claimed = 0;
        for (boolean takesMasters : new boolean[] {false, true}) {
            Iterator<Node> nodes = donors.nodes(policies.scheduler());
            while (claimed < proposal.count()
                    && mayClaim(claimant)
                    && meter.withheld() == withheld
                    && nodes.hasNext()) {
                Node node = nodes.next();
                List<Container> candidates =
                        cheapestLossFirst(node, container -> takesMasters || !container.isMaster());
                while (claimed < proposal.count() && mayClaim(claimant) && claim(claimant, node, candidates, terms)) {
                    claimed++;
                }
            }
        }
        return claimed > 0;
    }

    /** Claims what an ask needs of the room that some nodes have lent, and returns how many of them it has tried. */
    int recall(Ask claimant, List<Node> lent, Duration grace) {
        int tried = 0;
        while (tried < lent.size() && mayClaim(claimant) && limits.maximumsWillAllow(claimant)) {
            Node node = lent.get(tried);
            if (!claim(claimant, node, loansOn(node), new ClaimTerms(victim -> true, killAt(grace), false))) {
                tried++;
            }
        }
        return tried;
    }

    /**
     * Warns the borrowed containers that stand where a gang holds room.
     *
     * @param deadlines of those that were warned before the gang was planned afresh, and get no new grace
     */
    void recall(Gang holder, Duration grace, Map<Container, Long> deadlines) {
        for (Ask member : holder.members()) {
            for (Node node : member.reservedNodes()) {
                for (Container loan : loansOn(node)) {
                    if (!loan.isWarned() && willOverflow(node, member)) {
                        long killAt = deadlines.getOrDefault(loan, killAt(grace));
                        ledger.claims().warn(loan, killAt);
                        loan.killBy(timers.at(killAt, () -> settle(loan, killAt, false)));
                    }
                }
            }
        }
    }

    private boolean willOverflow(Node node, Ask member) {
        Load expected = node.expectedLoad();
        return expected.gpus().isShort()
                || !ledger.enforcement()
                        .fitsNode(Resources.NONE, expected.against(member.footprint(), node), node.capacity());
    }

    private List<Container> loansOn(Node node) {
        return cheapestLossFirst(node, Container::isBorrowed);
    }

    /** Unless the scheduler says otherwise, that is what has done the least work. */
    private List<Container> cheapestLossFirst(Node node, Predicate<Container> isCandidate) {
        List<Container> candidates = node.containers().stream()
                .filter(isCandidate)
                .sorted(NEWEST_FIRST)
                .toList();
        return policies.scheduler().inVictimOrder(candidates).stream()
                .sorted(LOANS_FIRST_AND_MASTERS_LAST)
                .toList();
    }

    private long killAt(Duration grace) {
        return timers.now() + Collections.min(List.of(grace, MAX_GRACE)).toMillis();
    }

    private boolean mayClaim(Ask claimant) {
        return claimant.gangOrNull() == null
                && claimant.count() > claimant.claims()
                && limits.rulesAllowAfter(claimant, claimant.claims());
    }

    /** Warns as few of the candidates as make room for one container, and reserves it; or changes nothing. */
    private boolean claim(Ask claimant, Node node, List<Container> candidates, ClaimTerms terms) {
        return claimant.admits(node)
                && lots(claimant, node, candidates).stream()
                        .anyMatch(lot -> ledger.drafts().keepIf(() -> tryClaim(claimant, node, lot, terms)));
    }

    /** The holders of GPUs that could serve the claimant together are tried first, or the donors' slack might go on others. */
    private static List<List<Container>> lots(Ask claimant, Node node, List<Container> candidates) {
        if (claimant.gpuNeeds().isNone()) {
            return List.of(candidates);
        }
        Stream<List<Container>> byScope = node.expectedLoad().freeGpus(claimant.gpuNeeds(), node).scopes().stream()
                .map(scope -> candidates.stream()
                        .filter(candidate -> !candidate.hasGpusOutside(scope))
                        .toList());
        return Stream.concat(byScope, Stream.of(candidates)).distinct().toList();
    }

    private boolean tryClaim(Ask claimant, Node node, List<Container> candidates, ClaimTerms terms) {
        ReservationTable claims = ledger.claims();
        long killAt = terms.killAt;
        if (!node.isClaimed()) {
            displaceReservations(node);
        }
        Deque<Container> victims = new ArrayDeque<>();
        for (Iterator<Container> next = candidates.iterator(); next.hasNext() && !willFit(claimant, node); ) {
            Container candidate = next.next();
            if (!candidate.isWarned()
                    && (candidate.owner() != claimant.owner() || candidate.isBorrowed())
                    && eases(candidate, claimant, node)
                    && (candidate.isBorrowed()
                            || candidate.application().queue().canSpare(candidate.shape()))
                    && terms.mayTake.test(candidate)) {
                claims.warn(candidate, killAt);
                ledger.drafts().note(() -> claims.withdrawWarning(candidate));
                victims.push(candidate);
            }
        }
        if (!willFit(claimant, node) || node.warned().isEmpty()) {
            return false;
        }
        for (Container victim : victims) {
            // A later, larger victim may have made this one unnecessary.
            claims.withdrawWarning(victim);
            if (!willFit(claimant, node)) {
                claims.warn(victim, killAt);
            }
        }
        List<Container> needed = victims.stream().filter(Container::isWarned).toList();
        if (terms.isSchedulers && !needed.isEmpty()) {
            boolean isCovered = budget.covers(needed, node.partition());
            meter.chose(claimant, needed, !isCovered);
            if (!isCovered) {
                return false;
            }
        }
        needed.forEach(victim -> victim.killBy(timers.at(killAt, () -> settle(victim, killAt, terms.isSchedulers))));
        claims.reserve(claimant, node, true);
        claims.dropSurplus(claimant);
        return true;
    }

    /** An ordinary reservation gives way to a claim, as a draft, and with a gang's the warnings of the loans in its way. */
    private void displaceReservations(Node node) {
        ReservationTable claims = ledger.claims();
        for (Container loan : node.warned()) {
            long deadline = loan.killAt();
            ledger.drafts().note(() -> claims.warn(loan, deadline));
        }
        for (Ask displaced : List.copyOf(node.reservations())) {
            claims.unreserve(displaced, node);
            ledger.drafts().note(() -> claims.reserve(displaced, node, false));
        }
    }

    private boolean willFit(Ask claimant, Node node) {
        return ledger.enforcement().fitsBeside(node.expectedLoad(), claimant.footprint(), node)
                && limits.maximumsWillAllow(claimant);
    }

    /** Whether a container holds any of what the claimant is short of, so that no donor's slack is spent in vain. */
    private boolean eases(Container candidate, Ask claimant, Node node) {
        Resources missing = ledger.enforcement()
                .missing(node.expectedLoad().against(claimant.footprint(), node), claimant.shape(), node.capacity());
        return missing.isNone() || !missing.min(candidate.shape()).isNone();
    }

    private void settle(Container victim, long killAt, boolean isSchedulers) {
        reservations.honour();
        if (victim.killAt() == killAt && isSchedulers) {
            boolean isSpared = !budget.spend(victim);
            meter.graceEnded(isSpared);
            if (isSpared) {
                ledger.claims().unreserve(victim.node());
            }
        }
        if (victim.killAt() == killAt) {
            // A warning lasts only as long as its node has a reservation, and those that fit have just been granted.
            ApplicationAccount claimant = victim.node().reservations().get(0).application();
            owner.preempted(
                    victim,
                    claimant.id(),
                    "Container preempted to make room for " + claimant.id() + " of user "
                            + claimant.user().name() + " in queue "
                            + claimant.queue().path() + ".");
            reservations.honour();
        }
    }
}
