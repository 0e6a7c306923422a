package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.time.Timers;
import java.util.Map;
import java.util.Optional;

/** Gives the scheduler its turns: whenever something is in line, and for a review while anything waits. */
final class Rounds {
    static final long REVIEW_INTERVAL_MILLIS = 1000;
    /** Calls wait while a round runs, so it ends after this long even if work remains. */
    private static final long MAX_ROUND_MILLIS = 2;
    /** The bound for a clock that stands still. */
    private static final int MAX_ROUND_STEPS = 10_000;

    private final Ledger ledger;
    private final Policies policies;
    private final QueueLimiter limits;
    private final NodeIndexes indexes;
    private final Timers timers;

    private final StallDetector stalls;
    private final Committer committer;
    private final Reservations reservations;
    private final GangHolds gangHolds;
    private final Lending lending;
    private boolean reviewIsPlanned;

    Rounds(
            Ledger ledger,
            Policies policies,
            QueueLimiter limits,
            NodeIndexes indexes,
            Timers timers,
            StallDetector stalls,
            KernelOwner owner) {
        this.stalls = stalls;
        this.ledger = ledger;
        this.policies = policies;
        this.limits = limits;
        this.indexes = indexes;
        this.timers = timers;
        Granter granter =
                new Granter(ledger, policies, limits, new NodeChooser(ledger, policies, indexes, timers), owner);
        RequestSolver solver = new RequestSolver(ledger, policies, limits, indexes, stalls, granter, owner);
        this.reservations = new Reservations(ledger, limits, indexes, granter::grant);
        Preemptions preemptions = new Preemptions(ledger, limits, reservations, timers, owner);
        this.committer = new Committer(ledger, policies, stalls, granter, solver, reservations, preemptions);
        this.gangHolds = new GangHolds(ledger, limits, solver, granter);
        this.lending = new Lending(ledger, policies, limits, indexes, granter, preemptions);
    }

    /** Runs one round, and returns whether work remains. */
    boolean run() {
        indexes.forgetAsks();
        ledger.partitions().forEach(limits::refresh);
        long deadline = timers.now() + MAX_ROUND_MILLIS;
        boolean workRemains = true;
        for (int step = 0; workRemains && step < MAX_ROUND_STEPS && !policies.needReplacing(); step++) {
            reservations.honour();
            workRemains = false;
            for (Partition partition : ledger.partitions()) {
                workRemains |= gangHolds.honour(partition) || takeTurn(partition);
            }
            workRemains = workRemains || lending.lend();
            if (timers.now() >= deadline) {
                break;
            }
        }
        planReview();
        return workRemains;
    }

    private boolean takeTurn(Partition partition) {
        if (!partition.line().needsTurn(partition.root())) {
            partition.line().caughtUp();
            return false;
        }
        partition.rerank(policies.scheduler());
        Optional<Proposal> proposal = policies.scheduler().propose(partition);
        if (proposal.isEmpty() || !committer.commit(proposal.get())) {
            partition.line().markIdle();
        }
        return true;
    }

    private void planReview() {
        for (Partition partition : ledger.partitions()) {
            // Ranking also lets go of the accounts of applications that have ended.
            partition.rerank(policies.scheduler());
            if (!reviewIsPlanned && partition.root().isWaiting()) {
                reviewIsPlanned = true;
                timers.at(timers.now() + REVIEW_INTERVAL_MILLIS, this::review);
            }
        }
    }

    private void review() {
        reviewIsPlanned = false;
        ledger.claims().recheckAll();
        for (Partition partition : ledger.partitions()) {
            if (partition.root().isWaiting()) {
                limits.refresh(partition);
                Map<Container, Long> deadlines = Lending.deadlines(partition);
                gangHolds.review(partition);
                lending.review(partition, deadlines);
                partition.rerank(policies.scheduler());
                policies.scheduler().review(partition).forEach(committer::commit);
                stalls.checkProgress(partition, committer::judge);
                partition.line().review(partition.root());
            }
        }
    }
}
