package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.view.Refusal;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.guard.FaultTimer;
import dev.bobbin.kernel.guard.Guarded;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Revokes a policy that keeps proposing the impossible, or that places nothing although admissible work fits. */
final class StallDetector {
    /** A search for admissible work gives up after this many refusals. */
    private static final int MAX_PROBES = 1000;

    private static final class Idleness {
        final FaultTimer timer = new FaultTimer();
        long grants;
    }

    private final Ledger ledger;
    private final Policies policies;
    private final Timers timers;
    private final Map<Guarded, FaultTimer> mistakes = new HashMap<>();
    private final Map<Partition, Idleness> idleness = new HashMap<>();

    private final FaultTimer handlerIdleness = new FaultTimer();

    StallDetector(Ledger ledger, Policies policies, Timers timers) {
        this.ledger = ledger;
        this.policies = policies;
        this.timers = timers;
    }

    /** Starts afresh, and lets go of the policies that were in force. */
    void forget() {
        mistakes.clear();
        idleness.clear();
        handlerIdleness.end();
    }

    void handlerWorked() {
        handlerIdleness.end();
    }

    /** Notes that the placement handler did nothing for a request that had a candidate. */
    void handlerDeclined(Ask request) {
        Duration waited = Duration.ofMillis(timers.now() - request.waitingSince());
        if (waited.compareTo(policies.handler().patience()) >= 0
                && handlerIdleness.reaches(policies.settings().stallLimit(), timers.now())) {
            policies.handler().revoke(placedNothing(request));
        }
    }

    /** Notes a proposal that its author could have known to be impossible. */
    void impossible(Guarded policy, Ask ask, Refusal refusal) {
        if (mistakes.computeIfAbsent(policy, unused -> new FaultTimer())
                .reaches(policies.settings().stallLimit(), timers.now())) {
            policy.revoke("kept proposing the impossible for " + limit() + ". Last, for " + describe(ask) + ": "
                    + new RefusalText(ledger.enforcement()).clause(ask.shape(), refusal));
        }
    }

    /** Looks for work that the scheduler has declined. What is refused on the way is set aside. */
    void checkProgress(Partition partition, Function<Ask, PlacementResult> judge) {
        Idleness idle = idleness.computeIfAbsent(partition, unused -> new Idleness());
        if (idle.grants != partition.line().grants()) {
            idle.grants = partition.line().grants();
            idle.timer.end();
        }
        Optional<Ask> declined = admissible(partition, judge);
        if (declined.isEmpty()) {
            idle.timer.end();
        } else if (idle.timer.reaches(policies.settings().stallLimit(), timers.now())) {
            policies.scheduler().revoke(placedNothing(declined.get()));
        }
    }

    private static Optional<Ask> admissible(Partition partition, Function<Ask, PlacementResult> judge) {
        for (int probe = 0; probe < MAX_PROBES; probe++) {
            Optional<Ask> next = partition.root().nextAsk().map(Ask.class::cast);
            if (next.isEmpty() || !(judge.apply(next.get()) instanceof PlacementResult.Refused refused)) {
                return next;
            }
            if (!refused.setAside().getAsBoolean()) {
                break;
            }
        }
        return Optional.empty();
    }

    private String placedNothing(Ask ask) {
        return "placed nothing for " + limit() + ", although " + describe(ask) + " was within its limits and had room";
    }

    private String describe(Ask ask) {
        return "a container of " + ledger.types().format(ask.shape()) + " of "
                + ask.owner().id();
    }

    private String limit() {
        return policies.settings().stallLimit().toMillis() + " ms (" + KernelSettings.STALL_LIMIT + ")";
    }
}
