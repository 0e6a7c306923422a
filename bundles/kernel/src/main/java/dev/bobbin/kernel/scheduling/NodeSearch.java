package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.ranker.CostBounds;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.Footprint;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.scheduling.NodeTree.Entry;
import dev.bobbin.kernel.scheduling.NodeTree.Summary;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cheapest node with room for a footprint by branch and bound, in a tree that has just caught up. If the tree's slice
 * of time ends first, the best so far will do, unless that is avoided.
 */
final class NodeSearch implements RankedNodes {
    private final NodeTree tree;
    private final Footprint footprint;
    private final Ranker ranker;
    private final IntConsumer onSteps;
    private final Enforcement enforcement;
    private final @Nullable CostBounds bounds;

    private Predicate<Node> acceptable = node -> true;
    /** Whether any node will do. */
    private boolean takesAny;

    private @Nullable Node best;
    private double bestCost;
    private long bestTieBreaker;
    private int steps;

    /**
     * The tree's bounds say nothing of a variant of its ranker.
     *
     * @param onSteps hears how many nodes and ranges of nodes have been looked at so far. A node that is costed counts twice
     */
    NodeSearch(NodeTree tree, Footprint footprint, Ranker ranker, IntConsumer onSteps) {
        this.onSteps = onSteps;
        this.tree = tree;
        this.footprint = footprint;
        this.ranker = ranker;
        enforcement = tree.partition.enforcement();
        bounds = ranker == tree.ranker ? tree.bounds : null;
    }

    @Override
    public boolean isEmpty() {
        begin(node -> true, true);
        return search() == null;
    }

    @Override
    public @Nullable Node best(Predicate<Node> acceptable) {
        begin(acceptable, false);
        return search();
    }

    @Override
    public @Nullable Node bestOf(List<Node> candidates, Predicate<Node> acceptable) {
        begin(acceptable, false);
        for (int index = 0; index < candidates.size() && !isDone(); index++) {
            consider(candidates.get(index));
        }
        onSteps.accept(steps);
        return best;
    }

    private void begin(Predicate<Node> nextAcceptable, boolean anyWillDo) {
        acceptable = nextAcceptable;
        takesAny = anyWillDo;
        best = null;
    }

    private @Nullable Node search() {
        visitInOrder(tree.root);
        visitPromising();
        // The rest says nothing of what the next search will cost.
        int inTree = steps;
        visit(tree.postponed);
        if (best == null) {
            visit(tree.avoided);
        }
        steps = inTree;
        onSteps.accept(steps);
        return best;
    }

    /** Once there is a node to beat, and bounds, it only notes what is left. */
    private void visitInOrder(@Nullable Entry entry) {
        if (entry == null || isDone() || !fitsIn(entry.subtree.room)) {
            return;
        }
        if (isBounding()) {
            note(entry.subtree);
        } else {
            open(entry);
        }
    }

    private void open(Entry entry) {
        visitInOrder(entry.left);
        if (!isDone() && fitsIn(entry.own.room)) {
            if (isBounding()) {
                note(entry.own);
            } else {
                consider(entry);
            }
        }
        visitInOrder(entry.right);
    }

    private boolean isBounding() {
        return best != null && bounds != null;
    }

    /** Lowest floor first, so that no range is opened that the best node would have ruled out. */
    private void visitPromising() {
        PriorityQueue<Summary> promising = tree.promising;
        for (Summary next = promising.poll();
                next != null && !isDone() && wins(next.floor, next.tieBreaker);
                next = promising.poll()) {
            Entry entry = next.entry;
            if (next == entry.own || (entry.left == null && entry.right == null)) {
                consider(entry);
            } else {
                open(entry);
            }
        }
        promising.clear();
    }

    private void note(Summary nodes) {
        step();
        nodes.floor = Objects.requireNonNull(bounds).floor(nodes.measures, footprint.shape());
        if (wins(nodes.floor, nodes.tieBreaker)) {
            tree.promising.add(nodes);
        }
    }

    private void visit(BitSet slots) {
        for (int slot = slots.nextSetBit(0); slot >= 0 && !isDone(); slot = slots.nextSetBit(slot + 1)) {
            consider(tree.partition.nodeTable().nodeIn(slot));
        }
    }

    private boolean isDone() {
        return best != null && (takesAny || (tree.slice.isOver() && bestCost < NodeIndex.LAST_RESORT));
    }

    private boolean fitsIn(long[] room) {
        Resources shape = footprint.shape();
        for (int type = 0; type < shape.length(); type++) {
            if (shape.get(type) > room[type] && enforcement.bindsNodes(type)) {
                return false;
            }
        }
        return true;
    }

    private void consider(Entry entry) {
        consider(tree.partition.nodeTable().nodeIn(entry.slot));
    }

    private void consider(@Nullable Node node) {
        step();
        if (node == null || !enforcement.hasRoom(node, footprint) || !acceptable.test(node)) {
            return;
        }
        steps++;
        double cost = takesAny ? 0 : NodeIndexes.cost(ranker, node, footprint, tree.demand);
        long tieBreaker = NodeTree.tieBreakerOf(node);
        if (best == null || wins(cost, tieBreaker)) {
            best = node;
            bestCost = cost;
            bestTieBreaker = tieBreaker;
        }
    }

    private boolean wins(double cost, long tieBreaker) {
        return cost < bestCost || (cost == bestCost && tieBreaker < bestTieBreaker);
    }

    private void step() {
        steps++;
        tree.slice.step();
    }
}
