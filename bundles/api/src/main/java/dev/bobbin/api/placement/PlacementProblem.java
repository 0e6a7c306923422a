package dev.bobbin.api.placement;

import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.NodeView;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One application's scheduling requests in one partition, and the means to try out placements for them without changing
 * anything. It is valid during one call of {@link PlacementHandler#solve}.
 */
@ProviderType
public interface PlacementProblem {
    /** The request whose turn it is, followed by others that no limit holds back, oldest first. */
    List<Request> requests();

    /**
     * Whether every container of every request must be placed, or none. To find where a waiting gang should keep room, the
     * kernel also poses this problem as if other work had ended.
     */
    boolean isGang();

    /**
     * The nodes on which one more container of a request would fit and meet its constraint, beside the assumed ones; the
     * ranker's favourite first. The stream is lazy, and valid until the assumptions change.
     */
    Stream<NodeView> candidates(AskView ask);

    /**
     * Whether a node that is large enough, free or not, meets a request's constraint beside the assumed containers. One that
     * is out of service and may come back counts.
     */
    boolean isSatisfiable(AskView ask);

    /** Assumes one container of a request on one of its candidates. */
    void assume(AskView ask, NodeView node);

    /** Takes back the latest assumption that stands. */
    void retract();

    /** The assumptions that stand, in their order. */
    List<Proposal.Placement> assumed();

    /**
     * An ask and its constraint, with which those that its application registered are joined.
     *
     * @param waited since it was sent, or since any scheduling request of its application was last served
     */
    record Request(AskView ask, Constraint constraint, Duration waited) {}
}
