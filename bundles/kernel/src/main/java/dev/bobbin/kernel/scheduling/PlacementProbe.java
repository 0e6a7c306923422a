package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.view.Refusal;
import dev.bobbin.kernel.guard.Fallback;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.time.Timers;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts an ask to the checks of a real placement, and grants nothing. Explanations use it, so there is no second model of the rules. */
public final class PlacementProbe {
    private final Ledger ledger;
    private final Policies policies;
    private final NodeIndexes indexes;
    private final Timers timers;
    private final QueueLimiter limits;
    private final NodeChooser chooser;

    PlacementProbe(Ledger ledger, Policies policies, NodeIndexes indexes, Timers timers) {
        this.ledger = ledger;
        this.policies = policies;
        this.indexes = indexes;
        this.timers = timers;
        this.limits = new QueueLimiter(ledger, policies);
        this.chooser = new NodeChooser(ledger, policies, indexes, timers);
    }

    /** A probe of the same nodes and queues with nothing running, where the first node that fits is taken. */
    public PlacementProbe onIdleCopy() {
        Ledger idle = ledger.idleCopy();
        return new PlacementProbe(idle, policies, new NodeIndexes(idle, Fallback.RANKER::ranker, timers), timers);
    }

    public Ledger ledger() {
        return ledger;
    }

    public QueueLimiter limits() {
        return limits;
    }

    /** Enters one container on its best node as a draft, and returns whether it passed the checks. */
    public boolean draft(Ask ask) {
        if (limits.check(ask).isEmpty() && chooser.choose(ask) instanceof PlacementResult.Fits fits) {
            ledger.containers().draft(ask, fits.node());
            return true;
        }
        return false;
    }

    /** The limit that one more container would break. */
    public Optional<Refusal> limit(Ask ask) {
        return limits.check(ask).map(PlacementResult.Refused::refusal);
    }

    /** Why no node would take one more container, whatever the limits. */
    public Optional<Refusal> shortage(Ask ask) {
        return chooser.choose(ask) instanceof PlacementResult.Refused refused
                ? Optional.of(refused.refusal())
                : Optional.empty();
    }

    /** Of the nodes that are large enough for an ask, the one that comes closest to having room. */
    public @Nullable Node closestNode(Ask ask) {
        return indexes.byShortfall(ask.partition(), ask.shape()).best(node -> true);
    }
}
