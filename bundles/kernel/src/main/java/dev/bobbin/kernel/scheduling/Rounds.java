package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.CompletedRun;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Partition;
import java.util.Map;
import java.util.Optional;

/** Gives the scheduler its turns: whenever something is in line, and for a review while anything waits. */
final class Rounds {
    static final long REVIEW_INTERVAL_MILLIS = 1000;
    /** Calls wait while a round runs, so it ends after this long even if work remains. */
    private static final long MAX_ROUND_MILLIS = 2;
    /** The bound for a clock that stands still. */
    private static final int MAX_ROUND_STEPS = 10_000;

    /** After a swap all are ranked anew, which may take several rounds. */
    private static final int RANKS_PER_STEP = 32;

    private final Kernel kernel;
    private final Committer committer;
    private final Lending lending;
    private boolean reviewIsPlanned;

    Rounds(Kernel kernel, Committer committer, Lending lending) {
        this.kernel = kernel;
        this.committer = committer;
        this.lending = lending;
    }

    /** Runs one round, and returns whether work remains. */
    boolean run() {
        kernel.indexes.forgetAsks();
        for (CompletedRun run = kernel.ledger.pollCompleted(); run != null; run = kernel.ledger.pollCompleted()) {
            kernel.policies.scheduler().completed(run);
        }
        kernel.ledger.partitions().forEach(kernel.limits::refresh);
        long deadline = kernel.timers.now() + MAX_ROUND_MILLIS;
        boolean workRemains = true;
        for (int step = 0; workRemains && step < MAX_ROUND_STEPS && !kernel.policies.needReplacing(); step++) {
            committer.reservations().honour();
            workRemains = false;
            for (Partition partition : kernel.ledger.partitions()) {
                workRemains |= committer.holds().honour(partition) || takeTurn(partition);
            }
            workRemains = workRemains || (!kernel.ledger.isPartial() && lending.lend());
            if (kernel.timers.now() >= deadline) {
                break;
            }
        }
        planReview();
        kernel.meter.roundEnded(!workRemains);
        return workRemains;
    }

    private boolean takeTurn(Partition partition) {
        // Ranking also lets go of the accounts of applications that have ended.
        if (!partition.rerank(kernel.policies.scheduler(), RANKS_PER_STEP)) {
            return true;
        }
        partition.line().retryGangsThatAddUp(partition);
        if (!partition.line().needsTurn(partition.root())) {
            partition.line().caughtUp();
            return false;
        }
        Optional<Proposal> proposal = kernel.policies.scheduler().propose(partition);
        if (proposal.isEmpty() || !kernel.meter.commit(proposal.get(), partition, committer)) {
            partition.line().markIdle();
        }
        return true;
    }

    private void planReview() {
        for (Partition partition : kernel.ledger.partitions()) {
            if (!reviewIsPlanned && partition.root().isWaiting()) {
                reviewIsPlanned = true;
                kernel.timers.routine(kernel.timers.now() + REVIEW_INTERVAL_MILLIS, this::review);
            }
        }
    }

    private void review() {
        reviewIsPlanned = false;
        kernel.ledger.claims().recheckAll();
        for (Partition partition : kernel.ledger.partitions()) {
            if (kernel.ledger.isPartial()) {
                partition.line().review(partition.root());
            } else if (partition.root().isWaiting()) {
                kernel.limits.refresh(partition);
                Map<Container, Long> deadlines = Lending.deadlines(partition);
                committer.holds().review(partition);
                lending.review(partition, deadlines);
                partition.rerank(kernel.policies.scheduler(), Integer.MAX_VALUE);
                kernel.policies
                        .scheduler()
                        .review(partition)
                        .forEach(proposal -> committer.commit(proposal, partition));
                committer.stalls().checkProgress(partition, committer::judge);
                partition.line().review(partition.root());
            }
        }
    }
}
