package dev.bobbin.kernel.scheduling;

import dev.bobbin.kernel.ledger.Node;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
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

    /**
     * Like {@link #best}, where all acceptable nodes are among many candidates. One of those tends to rank early, but they may
     * all be full. So the search ends after so many looks, and only then are the candidates listed and compared.
     */
    default @Nullable Node bestOfMany(Supplier<List<Node>> candidates, int mostLooks, Predicate<Node> acceptable) {
        int[] looks = {0};
        Node found = best(node -> ++looks[0] > mostLooks || acceptable.test(node));
        return looks[0] > mostLooks ? bestOf(candidates.get(), acceptable) : found;
    }
}
