package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.AskView;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.policy.OutcomeFigures.Idle;
import dev.bobbin.kernel.policy.OutcomeFigures.Kills;
import dev.bobbin.kernel.policy.OutcomeFigures.PolicyTime;
import dev.bobbin.kernel.policy.OutcomeFigures.Starved;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts what comes of the policies' decisions. It samples a few proposals and one state of rest in each second, so its cost does not
 * depend on the number of nodes, applications or containers. It samples nothing until its figures are first taken,
 * nor while the ledger is partial, when the scheduler has no reviews and shares are not what they seem.
 */
public final class OutcomeMeter {
    private static final long SECOND = 1000;
    private static final long SAMPLING_MILLIS = 250;
    private static final int PROPOSALS_IN_A_SAMPLE = 16;
    private static final double LEAST_IDLE_SHARE = 0.1;

    private final Ledger ledger;
    private final Timers timers;
    private final StarvedQueues starvedQueues;
    private final IdleRoom idleRoom;

    private long nextSampleAt = Timers.NEVER;
    private int proposalsLeft;
    private long lookedAt;
    private long needlessAt;

    // Since the figures were last taken.
    private long takenAt;
    private long grantsBefore;
    private long contendedMillis;
    private Kills kills = Kills.NONE;
    private Starved starved = Starved.NONE;
    private Idle idle = Idle.NONE;

    OutcomeMeter(PlacementProbe probe, Policies policies, Timers timers) {
        ledger = probe.ledger();
        this.timers = timers;
        starvedQueues = new StarvedQueues(probe);
        idleRoom = new IdleRoom(probe, policies);
    }

    /** Drops all that is known of the policies before, and measures from now on. */
    public void restart() {
        starvedQueues.forget();
        nextSampleAt = 0;
        proposalsLeft = PROPOSALS_IN_A_SAMPLE;
        lookedAt = timers.now();
        take();
    }

    /**
     * The figures since the last call. Take them about once a second: a grant makes the whole of that time count as busy. No time
     * is observed while the ledger is partial, so the rush of returning nodes is not taken for slowness.
     */
    public OutcomeFigures take() {
        if (nextSampleAt == Timers.NEVER) {
            restart();
        }
        long now = timers.now();
        long grants = 0;
        long running = 0;
        for (Partition partition : ledger.partitions()) {
            grants += partition.line().grants();
            running += partition.root().usage().containers();
        }
        long granted = Math.max(0, grants - grantsBefore);
        Duration observed = ledger.isPartial() ? Duration.ZERO : Duration.ofMillis(now - takenAt);
        Duration busy = granted > 0 ? observed : Duration.ofMillis(contendedMillis);
        OutcomeFigures figures =
                new OutcomeFigures(observed, busy, granted, running, kills, starved, idle, PolicyTime.NONE);
        takenAt = now;
        grantsBefore = grants;
        contendedMillis = 0;
        kills = Kills.NONE;
        starved = Starved.NONE;
        idle = Idle.NONE;
        return figures;
    }

    /** Commits a proposal from a partition's turn, and notes whom it passes over if it is in the sample. */
    boolean commit(Proposal proposal, Partition partition, Committer committer) {
        if (proposalsLeft == 0 || ledger.isPartial() || !(beneficiary(proposal) instanceof Ask ask)) {
            return committer.commit(proposal, partition);
        }
        proposalsLeft--;
        List<StarvedQueues.Owed> owed = starvedQueues.owedBefore(ask);
        long grants = partition.line().grants();
        boolean changed = committer.commit(proposal, partition);
        if (partition.line().grants() > grants) {
            owed.forEach(queue -> starvedQueues.passedOver(queue, timers.now()));
        }
        return changed;
    }

    private static @Nullable AskView beneficiary(Proposal proposal) {
        if (proposal instanceof Proposal.Place place) {
            return place.placements().isEmpty()
                    ? null
                    : place.placements().get(0).ask();
        }
        if (proposal instanceof Proposal.Hold hold) {
            return hold.ask();
        }
        return proposal instanceof Proposal.Backfill backfill ? backfill.ask() : null;
    }

    /** What is left waiting is the policies' choice only if the round has come to rest. */
    void roundEnded(boolean isAtRest) {
        if (ledger.isPartial()) {
            return;
        }
        long now = timers.now();
        if (now >= nextSampleAt) {
            nextSampleAt = now + SAMPLING_MILLIS;
            proposalsLeft = PROPOSALS_IN_A_SAMPLE;
            starved = starved.longer(starvedQueues.look());
        }
        if (isAtRest && nextSampleAt != Timers.NEVER && now - lookedAt >= SECOND) {
            // While anything waits there is a round each second, so a longer gap says nothing of the time before.
            long millis = Math.min(now - lookedAt, 2 * SECOND);
            lookedAt = now;
            lookAtRest(millis);
        }
    }

    private void lookAtRest(long millis) {
        double share =
                ledger.partitions().stream().mapToDouble(idleRoom::in).max().orElse(0);
        if (share >= LEAST_IDLE_SHARE) {
            idle = idle.plus(new Idle(Duration.ofMillis(millis), share * millis / SECOND));
        }
        if (share > 0 || ledger.partitions().stream().anyMatch(IdleRoom::isContended)) {
            contendedMillis += millis;
        }
    }

    /** Notes the victims of one claim, as in a {@link Transfer}. */
    void chose(Ask claimant, List<Container> victims, boolean areSpared) {
        long needless = new Transfer(claimant, victims).needlessVictims();
        boolean isNewSecond = needless > 0 && timers.now() - needlessAt >= SECOND;
        needlessAt = isNewSecond ? timers.now() : needlessAt;
        kills = kills.plus(new Kills(0, areSpared ? victims.size() : 0, needless, isNewSecond ? 1 : 0));
    }

    void graceEnded(boolean isSpared) {
        kills = kills.plus(new Kills(isSpared ? 0 : 1, isSpared ? 1 : 0, 0, 0));
    }

    /** Rises whenever the budget spares a victim, until the figures are taken. */
    long withheld() {
        return kills.withheld();
    }
}
