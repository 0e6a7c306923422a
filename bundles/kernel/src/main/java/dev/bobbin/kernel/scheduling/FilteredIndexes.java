package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.ConstraintEvaluator;
import dev.bobbin.kernel.ledger.Node;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Spares a request for many containers from passing, for each of them, over the same nodes that its constraint rules out. Without
 * this, anti-affinity would take time in the square of the request's size.
 */
final class FilteredIndexes {
    /** For fewer containers, searching again costs less than copying an index. */
    private static final int FEWEST_CONTAINERS = 8;

    private static final int MOST_LISTS = 64;

    private record Filtered(NodeIndex source, NodeIndex nodes) {}

    private final Map<Ask, Filtered> lists = new HashMap<>();

    /** The index, which must be up to date, perhaps without some nodes that break the ask's constraint. */
    NodeIndex narrow(NodeIndex index, Ask ask) {
        Predicate<Node> meets = node -> ConstraintEvaluator.ACTUAL.hold(ask.constraint(), ask.owner(), node);
        Filtered list = lists.get(ask);
        if (list == null || list.source != index) {
            if (ask.count() < FEWEST_CONTAINERS || index.beginsWith(meets) || looksBeyondNode(ask.constraint())) {
                return index;
            }
            if (lists.size() == MOST_LISTS) {
                clear();
            }
            list = new Filtered(index, index.follower());
            lists.put(ask, list);
        }
        list.nodes.catchUp();
        list.nodes.dropUntil(meets);
        return list.nodes;
    }

    /** Such a constraint may come to hold on a node that has not changed. */
    private static boolean looksBeyondNode(Constraint constraint) {
        return constraint
                .conditions()
                .anyMatch(condition ->
                        condition instanceof Constraint.Cardinality bounds && bounds.scope() != Constraint.Scope.NODE);
    }

    /** Needed when costs have changed and nodes have not. */
    void clear() {
        lists.clear();
    }
}
