package dev.bobbin.placement.processor;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.placement.PlacementProblem;
import dev.bobbin.api.placement.PlacementProblem.Request;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.NodeView;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A limited discrepancy search. It follows the ranker first, then departs from it for one container, then for two, and so
 * on, until all are placed or its budget is spent. It leaves no assumption standing. Used once.
 */
final class Search {
    /** Of requests that are no gang, the rest get a later turn. */
    private static final int MOST_CONTAINERS = 1024;

    /** A step may look at every node, so a large partition allows fewer. */
    private static final int NODE_VISITS = 1_000_000;

    private static final int MOST_STEPS = 20_000;
    private static final int MOST_ALTERNATIVES = 32;

    /** Nodes that are alike in all this would lead to the same outcome, so only one of them is tried. */
    private record Likeness(
            String rack,
            Map<String, String> attributes,
            Resources capacity,
            Resources used,
            List<Integer> tagCounts,
            List<AskView> assumed) {}

    private final PlacementProblem problem;
    private final List<AskView> containers;
    private final List<String> targets;
    private final Map<NodeView, Deque<AskView>> assumed = new HashMap<>();
    private List<Placement> best = List.of();
    private int placed;
    private int steps;
    private boolean hasUntriedDepartures;

    Search(PlacementProblem problem) {
        this.problem = problem;
        containers = PlacementOrder.order(problem.requests()).stream()
                .flatMap(request ->
                        Stream.generate(request::ask).limit(request.ask().count()))
                .limit(problem.isGang() ? Long.MAX_VALUE : MOST_CONTAINERS)
                .toList();
        targets = problem.requests().stream()
                .flatMap(PlacementOrder::targets)
                .distinct()
                .toList();
        int nodes = containers.get(0).application().queue().partition().nodes().size();
        steps = containers.size() + Math.min(MOST_STEPS, NODE_VISITS / Math.max(1, nodes));
    }

    /** The largest number of placements that it finds, in an order in which each meets its constraint. */
    List<Placement> best() {
        int departures = 0;
        do {
            hasUntriedDepartures = false;
            descend(0, departures++);
        } while (!isOver() && hasUntriedDepartures && isWorthSearching());
        return best;
    }

    boolean isComplete() {
        return best.size() == containers.size();
    }

    /** Like containers gain nothing from each other's choices, and without constraints only a gang must fit as a whole. */
    private boolean isWorthSearching() {
        return problem.requests().size() > 1
                && (problem.isGang()
                        || problem.requests().stream()
                                .map(Request::constraint)
                                .anyMatch(constraint -> !constraint.equals(Constraint.none())));
    }

    private boolean isOver() {
        return isComplete() || steps <= 0;
    }

    /** Follows the ranker from one container on. On the way back it departs from that, the latest choice first. */
    private void descend(int from, int departures) {
        Deque<Choice> path = new ArrayDeque<>();
        for (int index = from; index < containers.size(); ) {
            Optional<NodeView> favourite =
                    problem.candidates(containers.get(index)).findFirst();
            steps--;
            if (favourite.isPresent()) {
                path.push(new Choice(index, favourite.get()));
                assume(index++, favourite.get());
            } else {
                index = containers.lastIndexOf(containers.get(index)) + 1;
            }
        }
        if (placed > best.size()) {
            best = problem.assumed();
        }
        hasUntriedDepartures |= departures == 0 && !path.isEmpty();
        for (Choice choice : path) {
            retract(choice.node());
            if (departures > 0 && !isOver()) {
                depart(choice.index(), departures - 1);
            }
        }
    }

    private record Choice(int index, NodeView node) {}

    private void depart(int index, int departuresLeft) {
        Set<Likeness> seen = new HashSet<>();
        List<NodeView> alternatives = problem.candidates(containers.get(index))
                .filter(node -> seen.add(likeness(node)))
                .skip(1)
                .limit(MOST_ALTERNATIVES)
                .toList();
        steps--;
        for (NodeView node : alternatives) {
            if (!isOver()) {
                assume(index, node);
                descend(index + 1, departuresLeft);
                retract(node);
            }
        }
    }

    private Likeness likeness(NodeView node) {
        return new Likeness(
                node.rack(),
                node.attributes(),
                node.capacity(),
                node.used(),
                targets.stream()
                        .map(tag -> node.tagCount(tag, application -> true))
                        .toList(),
                List.copyOf(assumedOn(node)));
    }

    private Deque<AskView> assumedOn(NodeView node) {
        return assumed.computeIfAbsent(node, unused -> new ArrayDeque<>());
    }

    private void assume(int index, NodeView node) {
        problem.assume(containers.get(index), node);
        assumedOn(node).push(containers.get(index));
        placed++;
    }

    private void retract(NodeView node) {
        problem.retract();
        assumedOn(node).pop();
        placed--;
    }
}
