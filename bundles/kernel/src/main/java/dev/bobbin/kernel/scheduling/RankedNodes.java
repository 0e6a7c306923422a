package dev.bobbin.kernel.scheduling;

import dev.bobbin.kernel.ledger.Node;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Some of a partition's nodes, by a cost. It holds until one of them changes. */
sealed interface RankedNodes permits NodeIndex, NodeSearch {
    boolean isEmpty();

    /** The cheapest acceptable node. */
    @Nullable
    Node best(Predicate<Node> acceptable);

    /** Like {@link #best}, among a few nodes. */
    @Nullable
    Node bestOf(List<Node> candidates, Predicate<Node> acceptable);
}
