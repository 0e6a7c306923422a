package dev.bobbin.api.placement;

import dev.bobbin.api.plugin.Policy;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.NodeView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Finds nodes for scheduling requests: the asks that may carry allocation tags and a constraint. It is called on the
 * scheduling thread, must not block, and keeps nothing between calls that it cannot do without.
 *
 * <p>A handler is put out of force if it throws, holds up its caller, goes on naming nodes that were no candidates or
 * placing part of a gang, or goes on placing nothing although a request has a candidate.
 */
@ConsumerType
public interface PlacementHandler extends Policy {
    /**
     * Says why a constraint is not accepted at all, if so. The call that brought it then fails with that sentence. A
     * request without one has {@link Constraint#none}.
     */
    default Optional<String> objection(Constraint constraint) {
        return Optional.empty();
    }

    /** Whether a request that is sent again adds to the waiting count, and does not replace it. Asked once. */
    default boolean repeatsAdd() {
        return false;
    }

    /** How long it may hold back a request that has a candidate, in the hope of a better solution. Asked once. */
    default Duration patience() {
        return Duration.ZERO;
    }

    /**
     * Places as much as it likes of one application's requests, when the scheduler has given the first of them a turn.
     * What is left gets further turns. By default one container goes on its best candidate; and in a gang each does, the largest first,
     * going through the requests until none is left or none can be placed.
     */
    default Solution solve(PlacementProblem problem) {
        List<AskView> left = new ArrayList<>();
        if (problem.isGang()) {
            problem.requests().stream()
                    .map(PlacementProblem.Request::ask)
                    .sorted(Comparator.comparingDouble(PlacementHandler::size).reversed())
                    .forEach(ask -> left.addAll(Collections.nCopies(ask.count(), ask)));
        } else {
            left.add(problem.requests().get(0).ask());
        }
        for (int before = 0; before != left.size(); ) {
            before = left.size();
            Set<AskView> stuck = new HashSet<>();
            left.removeIf(ask -> {
                Optional<NodeView> best = stuck.contains(ask)
                        ? Optional.empty()
                        : problem.candidates(ask).findFirst();
                best.ifPresentOrElse(node -> problem.assume(ask, node), () -> stuck.add(ask));
                return best.isPresent();
            });
        }
        return left.isEmpty() ? Solution.of(problem.assumed()) : Solution.NONE;
    }

    private static double size(AskView ask) {
        return ask.shape().dominantShareOf(ask.application().queue().partition().total());
    }

    /**
     * What comes of a turn. If nothing is placed or rejected, the first request waits.
     *
     * @param placements the kernel checks each again, with the earlier ones in place, and stops at the first that a limit
     *     refuses. Of a gang they are all or none
     * @param rejected the requests whose remaining containers are given up. One of a gang takes the others with it
     * @param waiting the requests that need no turn until room comes free, or for a second. After ten seconds it
     *     may be longer, if many wait in a large cluster
     */
    record Solution(List<Proposal.Placement> placements, List<Rejection> rejected, List<AskView> waiting) {
        /** Nothing can be done for now. */
        public static final Solution NONE = of(List.of());

        /** Copies the lists. */
        public Solution {
            placements = List.copyOf(placements);
            rejected = List.copyOf(rejected);
            waiting = List.copyOf(waiting);
        }

        /** Placements, and no verdict on the rest. */
        public static Solution of(List<Proposal.Placement> placements) {
            return new Solution(placements, List.of(), List.of());
        }
    }

    /**
     * A request that is given up.
     *
     * @param cause a sentence for the application, to which the kernel adds how many nodes each condition rules out
     */
    record Rejection(AskView ask, String cause) {
        /** Refuses nulls. */
        public Rejection {
            Objects.requireNonNull(ask);
            Objects.requireNonNull(cause);
        }
    }
}
