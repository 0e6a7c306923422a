package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.guard.Lease;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Surroundings;
import dev.bobbin.kernel.time.Timers;
import java.util.function.LongSupplier;

/** A ledger with all that schedules on it: the part of the kernel that a rehearsal needs too. */
public final class Scheduling {
    public final Policies policies;
    public final Timers timers;
    public final Ledger ledger;
    public final Limits limits;
    public final Explainer explainer;
    public final Trial trial;
    public final Swaps swaps;
    public final QueueRecords queueRecords;

    private final NodeIndexes indexes;
    private final NodeChooser chooser;
    private final Conduct conduct;
    private boolean isHeld;

    public Scheduling(KernelSettings settings, KernelClock clock, ClusterListener listener) {
        policies = new Policies(settings);
        timers = new Timers(clock::millis);
        ledger = new Ledger(
                policies.plan().root(),
                new Enforcement(settings.resourceTypes(), policies.calculator()),
                new InForce(policies, clock));
        limits = new Limits(ledger, policies);
        indexes = new NodeIndexes(ledger, policies::ranker, timers);
        chooser = new NodeChooser(ledger, policies, indexes, timers);
        explainer = new Explainer(ledger, limits, chooser, indexes);
        trial = new Trial(ledger, limits, chooser, explainer);
        conduct = new Conduct(ledger, policies, timers);
        queueRecords = new QueueRecords(ledger, limits, timers);
        swaps = new Swaps(ledger, policies, limits, indexes, conduct, queueRecords, listener, timers);
    }

    /** Returns what {@link Cluster#advance} does, for a kernel whose decisions go to the given hands. */
    public LongSupplier advancer(Decisions decisions, Absences absences) {
        Rounds rounds = new Rounds(ledger, policies, limits, chooser, indexes, timers, conduct, decisions, absences);
        return () -> {
            if (swaps.takeNews()) {
                // The swap has used up this turn. Waiting calls are answered before everything is ranked anew.
                return timers.now();
            }
            timers.fire();
            boolean workRemains = !isHeld && rounds.run();
            queueRecords.catchUp();
            workRemains |= swaps.replaceFaulty();
            return workRemains ? timers.now() : timers.nextDue();
        };
    }

    private record InForce(Policies policies, KernelClock clock) implements Surroundings {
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
        public void checkThread() {
            Lease.check();
        }
    }

    /** While it is held, timers fire and no round runs. */
    public void hold(boolean holds) {
        isHeld = holds;
    }
}
