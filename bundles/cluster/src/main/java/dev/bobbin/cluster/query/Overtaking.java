package dev.bobbin.cluster.query;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.QueueAccount;
import java.util.Optional;

/**
 * Shows that an ask which finds no room has been passed over, and is not just waiting its turn. Since its application was last served, room
 * that would have done has gone to a later application, or to a queue beyond its guarantee while its own is short of that.
 *
 * @param by the container that got the room
 */
record Overtaking(Ask ask, Container by) {
    /** Bounds the work. A scheduler that keeps passing an ask over leaves evidence on most nodes. */
    private static final int MAX_LOOKED_AT = 256;

    static Optional<Overtaking> of(Ask ask) {
        Application owner = ask.owner();
        if (owner.containers().size() > MAX_LOOKED_AT || ask.reservations() > 0) {
            return Optional.empty();
        }
        long since = owner.containers().stream()
                .mapToLong(own -> own.grant().grantedAt())
                .reduce(ask.askedAt(), Math::max);
        return ask.partition().nodes().stream()
                .limit(MAX_LOOKED_AT)
                .filter(node -> ask.admits(node))
                .flatMap(node -> node.containers().stream())
                .limit(MAX_LOOKED_AT)
                .filter(other -> other.grant().grantedAt() > since
                        && ask.gpuNeeds().isNone()
                        && ask.shape().fitsIn(other.shape()))
                .map(other -> new Overtaking(ask, other))
                .filter(found -> found.isByLaterApplication() || found.isAgainstGuarantee())
                .findFirst();
    }

    private boolean isByLaterApplication() {
        return by.application().arrival() > ask.application().arrival();
    }

    private boolean isAgainstGuarantee() {
        QueueAccount own = ask.application().queue();
        QueueAccount other = by.application().queue();
        return standing(own, ask.shape()) <= 0 && standing(other, Resources.NONE) > 0;
    }

    /** Positive if a queue would be beyond its guarantee with so much more. */
    private int standing(QueueAccount queue, Resources more) {
        Partition partition = ask.partition();
        return Double.compare(
                partition.share(queue.used().plus(more), partition.total()),
                partition.share(queue.entitlement().guarantee(), partition.total()));
    }

    Refusal refusal() {
        return Refusal.notNow(Refusal.Reason.PASSED_OVER, by.owner().id().toString());
    }

    /** A sentence. */
    String circumstances() {
        return isAgainstGuarantee()
                ? "That one's queue " + by.application().queue().path() + " is beyond its guarantee, and "
                        + ask.application().queue().path() + " is short of its own."
                : "That one was submitted later.";
    }
}
