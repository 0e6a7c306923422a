package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.kernel.guard.Fallback;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Gang;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts an ask to the checks of a real placement, and grants nothing. Explanations use it, so there is no second model of the rules. */
public record PlacementProbe(Ledger ledger, QueueLimiter limits, NodeChooser chooser) {

    /** A probe of the same nodes and queues with nothing running, where the first node that fits is taken. */
    public PlacementProbe onIdleCopy() {
        Ledger idle = ledger.idleCopy();
        Policies policies = limits.policies();
        NodeChooser firstFit =
                new NodeChooser(idle, policies, new NodeIndexes(Fallback.RANKER::ranker), chooser.timers());
        return new PlacementProbe(idle, new QueueLimiter(idle, policies), firstFit);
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

    /** Why no domain that a gang requires would take it, whatever the limits. */
    public Optional<Refusal> lackOfDomain(Gang gang) {
        if (gang.topology().required().isEmpty()
                || new Domains(
                                gang,
                                node -> node.isLate()
                                        ? node.capacity()
                                        : node.committedLoad().used())
                        .hasRequired()) {
            return Optional.empty();
        }
        Refusal.Outlook outlook = new Domains(gang, node -> Resources.NONE).hasRequired()
                ? Refusal.Outlook.NOT_NOW
                : Refusal.Outlook.NEVER;
        String levels = String.join(" and one ", gang.topology().required());
        return Optional.of(new Refusal(Refusal.Reason.TOPOLOGY, outlook, levels, Resources.NONE, Resources.NONE, ""));
    }

    /** Of the nodes that are large enough for an ask, the one that comes closest to having room. */
    public @Nullable Node closestNode(Ask ask) {
        return chooser.indexes().byShortfall(ask.partition(), ask.footprint()).best(node -> true);
    }
}
