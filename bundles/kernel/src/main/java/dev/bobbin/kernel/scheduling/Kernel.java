package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.placement.PlacementHandler;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.guard.Guarded;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.guard.PolicyLifecycle;
import dev.bobbin.kernel.guard.WriterLease;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.LedgerContext;
import dev.bobbin.kernel.policy.PolicyMetrics;
import dev.bobbin.kernel.policy.PolicyRefusedException;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A ledger, the policies in force, and the rounds in which they schedule on it. It has no threads and does no I/O: one thread
 * at a time changes the ledger and then calls {@link #advance}.
 */
public final class Kernel {
    final Policies policies;
    final Timers timers;
    final Ledger ledger;
    final QueueLimiter limits;
    final NodeIndexes indexes;
    final OutcomeMeter meter;
    private final KillBudget killBudget = new KillBudget();
    private final KernelOwner owner;
    private final PolicyLifecycle lifecycle;
    private final PlacementProbe probe;
    private final Rounds rounds;
    private final Swaps swaps;
    private boolean isPaused;
    private boolean isSwapping;
    private boolean hasJustSwapped;

    /** An empty kernel under its own policies. The owner is told nothing before this returns. */
    public Kernel(KernelSettings settings, KernelClock clock, KernelOwner owner) {
        this.owner = owner;
        policies = new Policies(settings);
        lifecycle = new PolicyLifecycle(policies, owner.isRehearsal());
        timers = new Timers(clock::millis);
        ledger = new Ledger(
                policies.plan().root(),
                new Enforcement(settings.resourceTypes(), policies.calculator()),
                new InForce(policies, clock));
        limits = new QueueLimiter(ledger, policies);
        indexes = new NodeIndexes(policies::ranker);

        StallDetector stalls = new StallDetector(policies);
        NodeChooser chooser = new NodeChooser(ledger, policies, indexes, timers);
        Granter granter = new Granter(ledger, policies, limits, chooser, owner);
        RequestSolver solver = new RequestSolver(ledger, policies, limits, indexes, stalls, granter, owner);
        Reservations reservations = new Reservations(ledger, limits, indexes, granter::grant);
        probe = new PlacementProbe(ledger, limits, chooser);
        meter = new OutcomeMeter(probe, policies, timers);
        Preemptions preemptions =
                new Preemptions(ledger, policies, limits, reservations, timers, killBudget, meter, owner);
        Holds holds = new Holds(this, new HoldPlanner(ledger, policies, limits, indexes, solver), solver, granter);
        Committer committer =
                new Committer(ledger, policies, stalls, granter, solver, holds, reservations, preemptions);
        rounds = new Rounds(this, committer, new Lending(this, granter, preemptions));

        swaps = new Swaps(ledger, policies, lifecycle, limits, indexes, stalls, owner, timers);
    }

    /**
     * Fires the timers that are due and runs one bounded scheduling round.
     *
     * @return when to call again if the ledger does not change before; not in the future if work remains
     */
    public long advance() {
        if (hasJustSwapped) {
            // The swap has used up this turn. Waiting calls are answered before everything is ranked anew.
            hasJustSwapped = false;
            return timers.now();
        }
        lifecycle.closeRetired();
        timers.fire();
        boolean workRemains = !isPaused && rounds.run();
        owner.roundEnded();
        workRemains |= swaps.replaceFaulty();
        return workRemains ? timers.now() : timers.nextDue();
    }

    /** While it is paused, timers fire and no round runs. */
    public void pause(boolean pauses) {
        isPaused = pauses;
    }

    public boolean isPaused() {
        return isPaused;
    }

    public Ledger ledger() {
        return ledger;
    }

    public Timers timers() {
        return timers;
    }

    public QueueLimiter limits() {
        return limits;
    }

    public OutcomeMeter meter() {
        return meter;
    }

    public KillBudget killBudget() {
        return killBudget;
    }

    public PlacementProbe probe() {
        return probe;
    }

    /**
     * Puts policies and settings in force between two rounds: all of them or none.
     *
     * @param next the last of each kind counts, as does the last queue plan
     * @throws PolicyRefusedException if one of the policies fails when it is first asked
     */
    public void adopt(List<PreparedPolicy> next, Optional<KernelSettings> settings) {
        isSwapping = !next.isEmpty();
        try {
            swaps.putInForce(next, settings);
        } catch (RuntimeException e) {
            // Not in a finally block, which an abandoned thread would run too.
            isSwapping = false;
            throw e;
        }
        isSwapping = false;
        hasJustSwapped |= !next.isEmpty();
    }

    /** Puts a policy out of force like one that has failed. The cause completes a sentence that starts with its name. */
    public void dismiss(PluginKind kind, String cause) {
        policies.revoke(kind, cause);
        swaps.replaceFaulty();
    }

    public PolicyLifecycle lifecycle() {
        return lifecycle;
    }

    /** What the policies in force publish. */
    public List<PolicyMetrics> metrics() {
        ledger.partitions().forEach(limits::refresh);
        List<PolicyMetrics> metrics = lifecycle.metrics(List.copyOf(ledger.partitions()));
        swaps.replaceFaulty();
        return metrics;
    }

    /** Closes the policies, and schedules no more. */
    public void close() {
        isPaused = true;
        lifecycle.closeAll();
    }

    public PolicyReport policies() {
        return policies.report();
    }

    /**
     * Takes over from a thread that is stuck in a policy: takes back what it had drafted, and puts the culprit out of force.
     *
     * @return the answer to the interrupted request, if that was a swap; any other is run again
     */
    public Optional<PolicyRefusedException> recover(Guarded culprit, String cause) {
        boolean wasSwapping = isSwapping;
        isSwapping = false;
        swaps.recover(culprit, cause);
        return wasSwapping
                ? Optional.of(new PolicyRefusedException(culprit.kind(), culprit.name(), cause))
                : Optional.empty();
    }

    /** May be called from any thread. */
    public KernelSettings settings() {
        return policies.settings();
    }

    /** The queue rules in force. Like {@link #placementHandler}, they are guarded, and are fetched for each use. */
    public QueueRules rules() {
        return policies.plan();
    }

    public PlacementHandler placementHandler() {
        return policies.handler();
    }

    /** The sizes of containers are multiples of this. */
    public Resources sizeStep() {
        return policies.plan().step();
    }

    private record InForce(Policies policies, KernelClock clock) implements LedgerContext {
        @Override
        public double share(Resources part, Resources whole) {
            return policies.calculator().share(part, whole);
        }

        @Override
        public String calculator() {
            return policies.calculator().name();
        }

        @Override
        public long now() {
            return clock.millis();
        }

        @Override
        public Duration halfLife() {
            return policies.settings().halfLife();
        }

        @Override
        public void checkThread() {
            WriterLease.check();
        }
    }
}
