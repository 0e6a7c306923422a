package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.view.Refusal;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.guard.Guarded;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Partition;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Revokes a policy that keeps proposing the impossible, or that places nothing although admissible work fits. */
final class StallDetector {
    /** A search for admissible work gives up after this many refusals. */
    private static final int MAX_PROBES = 1000;

    /** How long a policy has been doing one kind of thing wrong, with no break. */
    private final class FaultTimer {
        /** A refused ask is offered again each second, so a lasting fault shows at least that often. */
        private static final long MAX_GAP_MILLIS = 1900;

        private boolean isRunning;
        private long since;
        private long last;

        /** Notes the fault once more, and returns whether it has lasted too long. */
        boolean reachesLimit(long now) {
            if (!isRunning || now - last > MAX_GAP_MILLIS) {
                isRunning = true;
                since = now;
            }
            last = now;
            return now - since >= policies.settings().stallLimit().toMillis();
        }

        void end() {
            isRunning = false;
        }
    }

    private final class Idleness {
        final FaultTimer timer = new FaultTimer();
        long grants;
    }

    private final Policies policies;
    private final Map<Guarded, FaultTimer> mistakes = new HashMap<>();
    private final Map<Partition, Idleness> idleness = new HashMap<>();

    private final FaultTimer handlerIdleness = new FaultTimer();

    StallDetector(Policies policies) {
        this.policies = policies;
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
        // The scheduler has done its part, and must not be blamed while the handler waits for a batch.
        Optional.ofNullable(idleness.get(request.partition())).ifPresent(idle -> idle.timer.end());
        long now = request.partition().now();
        Duration waited = Duration.ofMillis(now - request.waitingSince());
        if (waited.compareTo(policies.handler().patience()) >= 0 && handlerIdleness.reachesLimit(now)) {
            policies.handler().revoke(placedNothing(request));
        }
    }

    /** Notes a proposal that its author could have known to be impossible. */
    void impossible(Guarded policy, Ask ask, Refusal refusal) {
        if (mistakes.computeIfAbsent(policy, unused -> new FaultTimer())
                .reachesLimit(ask.partition().now())) {
            policy.revoke("kept proposing the impossible for " + limit() + ". Last, for " + describe(ask) + ": "
                    + new RefusalText(ask.partition().enforcement()).clause(ask.shape(), refusal));
        }
    }

    /** Looks for work that the scheduler has declined. What is refused on the way is set aside. */
    void checkProgress(Partition partition, Function<Ask, PlacementResult> judge) {
        Idleness idle = idleness.computeIfAbsent(partition, unused -> new Idleness());
        if (idle.grants != partition.line().grants()) {
            idle.grants = partition.line().grants();
            idle.timer.end();
        }
        boolean waitsOnPurpose = partition.hold().isPresent() || partition.now() < partition.wakeAt();
        Optional<Ask> declined = waitsOnPurpose ? Optional.empty() : admissible(partition, judge);
        if (declined.isEmpty()) {
            idle.timer.end();
        } else if (idle.timer.reachesLimit(partition.now())) {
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
        return "a container of " + ask.partition().types().format(ask.shape()) + " of "
                + ask.owner().id();
    }

    private String limit() {
        return policies.settings().stallLimit().toMillis() + " ms (" + KernelSettings.STALL_LIMIT + ")";
    }
}
