package dev.bobbin.kernel.scheduling;

import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.NodeTable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A partition's nodes by a cost: a tournament tree over the node table's slots. Reading the winner is free, and a changed
 * node is costed once and walks to the root. Between equal costs the lower tie-breaker wins, and then the lower slot.
 */
final class NodeIndex implements RankedNodes {
    /** The cost of a node that is out of the index. */
    private static final double EXCLUDED = Double.POSITIVE_INFINITY;

    /** The cost of a node that comes after all others. */
    static final double LAST_RESORT = Double.MAX_VALUE;

    /** The cost of a node that is in the index, and has not been costed yet. */
    private static final double UNKNOWN = Math.nextDown(LAST_RESORT);

    private final NodeTable nodeTable;
    private final Predicate<Node> qualifies;
    private final ToDoubleFunction<Node> costOf;
    private final ToLongFunction<Node> tieBreakerOf;
    private final LongSupplier clock;
    private final TimeSlice slice;
    private final IntConsumer recost = this::recost;

    /** The slots whose costs are out of date, because there was no time. Whether they qualify is always up to date. */
    private final BitSet postponed = new BitSet();

    /** By slot. The length is a power of two. */
    private double[] costs = new double[0];

    private long[] tieBreakers = new long[0];

    /** The cheapest slot below each position. Position 1 is the root, and the leaves follow the inner positions. */
    private int[] winners = new int[0];

    private long version;
    private boolean isBuilt = true;

    NodeIndex(
            NodeTable nodeTable,
            Predicate<Node> qualifies,
            ToDoubleFunction<Node> costOf,
            ToLongFunction<Node> tieBreakerOf,
            LongSupplier clock) {
        this.nodeTable = nodeTable;
        this.qualifies = qualifies;
        this.costOf = costOf;
        this.tieBreakerOf = tieBreakerOf;
        this.clock = clock;
        this.slice = new TimeSlice(clock);
    }

    /** An index of some nodes, which stays as it is until it is told otherwise by {@link #set}. */
    static NodeIndex of(NodeTable nodeTable, Collection<Node> nodes, Function<Node, OptionalDouble> costOf) {
        NodeIndex index = new NodeIndex(nodeTable, node -> false, node -> 0, Node::lastRelease, () -> 0);
        index.grow();
        nodes.forEach(node -> index.set(node, costOf.apply(node)));
        return index;
    }

    /** Has every node looked at again by the next {@link #catchUp}. */
    void expire() {
        version = 0;
    }

    /** Has the index made afresh by {@link #build}. */
    void rebuild() {
        isBuilt = false;
        version = nodeTable.version();
        postponed.set(0, nodeTable.slots());
    }

    /** Catches up and enters some more nodes, and returns whether it has all. Until then it must not be read. */
    boolean build(int nodes) {
        catchUp(isBuilt ? Integer.MAX_VALUE : nodes);
        isBuilt |= postponed.isEmpty();
        return isBuilt;
    }

    /** Costs the nodes that have changed, for one slice of time. The rest keep their old costs until a later call. */
    void catchUp() {
        version = isBuilt ? version : 0;
        catchUp(Integer.MAX_VALUE);
        isBuilt = true;
    }

    private void catchUp(int mostPostponed) {
        if (costs.length == 0 || nodeTable.slots() > costs.length) {
            grow();
        }
        slice.restart();
        version = nodeTable.forEachChangedSince(version, recost);
        int slot = postponed.nextSetBit(0);
        for (int count = 0; count < mostPostponed && slot >= 0 && !slice.isOver(); count++) {
            recost(slot);
            slot = postponed.nextSetBit(slot + 1);
        }
    }

    private void grow() {
        int filled = costs.length;
        int size = Integer.highestOneBit(Math.max(1, nodeTable.slots())) * 2;
        costs = Arrays.copyOf(costs, size);
        Arrays.fill(costs, filled, size, EXCLUDED);
        tieBreakers = Arrays.copyOf(tieBreakers, size);
        winners = new int[2 * size];
        for (int position = 2 * size - 1; position >= 1; position--) {
            winners[position] = position >= size ? position - size : playOff(position);
        }
    }

    private void recost(int slot) {
        postponed.clear(slot);
        Node node = nodeTable.nodeIn(slot);
        if (node == null || !qualifies.test(node)) {
            exclude(slot);
        } else if (slice.isOver()) {
            postponed.set(slot);
            put(node, costs[slot] == EXCLUDED ? UNKNOWN : costs[slot]);
        } else {
            put(node, costOf.applyAsDouble(node));
            slice.step();
        }
    }

    private void exclude(int slot) {
        put(slot, EXCLUDED, 0);
    }

    private void put(Node node, double cost) {
        put(node.slot(), cost, tieBreakerOf.applyAsLong(node));
    }

    private void put(int slot, double cost, long tieBreaker) {
        if (cost == costs[slot] && tieBreaker == tieBreakers[slot]) {
            return;
        }
        costs[slot] = cost;
        tieBreakers[slot] = tieBreaker;
        for (int position = (costs.length + slot) / 2; position >= 1; position /= 2) {
            int winner = playOff(position);
            if (winner == winners[position] && winner != slot) {
                return;
            }
            winners[position] = winner;
        }
    }

    private int playOff(int position) {
        int left = winners[2 * position];
        int right = winners[2 * position + 1];
        return compare(right, left) < 0 ? right : left;
    }

    private int compare(int slot, int other) {
        if (costs[slot] != costs[other]) {
            return costs[slot] < costs[other] ? -1 : 1;
        }
        int order = Long.compare(tieBreakers[slot], tieBreakers[other]);
        return order != 0 ? order : Integer.compare(slot, other);
    }

    /** An index that stays as this one is now, until it is told otherwise by {@link #set}. */
    NodeIndex copy() {
        return fill(new NodeIndex(nodeTable, qualifies, costOf, tieBreakerOf, clock));
    }

    /** A copy that catches up by reading this index, which must have caught up first. */
    NodeIndex follower() {
        return fill(new NodeIndex(
                nodeTable, node -> costs[node.slot()] != EXCLUDED, node -> costs[node.slot()], tieBreakerOf, () -> 0));
    }

    private NodeIndex fill(NodeIndex copy) {
        copy.costs = costs.clone();
        copy.tieBreakers = tieBreakers.clone();
        copy.winners = winners.clone();
        copy.version = version;
        return copy;
    }

    /** Whether the cheapest node is acceptable, or there is none. */
    boolean beginsWith(Predicate<Node> acceptable) {
        return isEmpty() || acceptable.test(Objects.requireNonNull(nodeTable.nodeIn(winners[1])));
    }

    /** Takes the nodes that are cheaper than the cheapest acceptable one out of the index, until they change. */
    void dropUntil(Predicate<Node> acceptable) {
        while (!beginsWith(acceptable)) {
            exclude(winners[1]);
        }
    }

    /** Gives a node a cost or, without one, takes it out of the index. */
    void set(Node node, OptionalDouble cost) {
        put(node, cost.orElse(EXCLUDED));
    }

    /** The nodes that are in the index, cheapest first. The stream is lazy. */
    Stream<Node> inOrder() {
        PriorityQueue<Integer> subtrees = new PriorityQueue<>((one, other) -> compare(winners[one], winners[other]));
        subtrees.add(1);
        return IntStream.generate(() -> takeCheapest(subtrees))
                .takeWhile(slot -> slot >= 0)
                .mapToObj(slot -> Objects.requireNonNull(nodeTable.nodeIn(slot)));
    }

    /** Replaces the subtree that has the cheapest slot by those that hang off the way down to it. */
    private int takeCheapest(PriorityQueue<Integer> subtrees) {
        Integer top = subtrees.poll();
        if (top == null || costs[winners[top]] == EXCLUDED) {
            return -1;
        }
        for (int position = costs.length + winners[top]; position > top; position /= 2) {
            subtrees.add(position ^ 1);
        }
        return winners[top];
    }

    @Override
    public boolean isEmpty() {
        return costs[winners[1]] == EXCLUDED;
    }

    /** Only nodes that would beat it are visited. */
    @Override
    public @Nullable Node best(Predicate<Node> acceptable) {
        int slot = search(1, -1, acceptable);
        return slot < 0 ? null : nodeTable.nodeIn(slot);
    }

    private int search(int position, int best, Predicate<Node> acceptable) {
        int winner = winners[position];
        if (!beats(winner, best)) {
            return best;
        }
        if (acceptable.test(Objects.requireNonNull(nodeTable.nodeIn(winner)))) {
            return winner;
        }
        if (position >= costs.length) {
            return best;
        }
        return search(2 * position + 1, search(2 * position, best, acceptable), acceptable);
    }

    @Override
    public @Nullable Node bestOf(List<Node> candidates, Predicate<Node> acceptable) {
        int best = -1;
        for (Node node : candidates) {
            if (beats(node.slot(), best) && acceptable.test(node)) {
                best = node.slot();
            }
        }
        return best < 0 ? null : nodeTable.nodeIn(best);
    }

    private boolean beats(int slot, int other) {
        if (costs[slot] == EXCLUDED) {
            return false;
        }
        return other < 0 || compare(slot, other) < 0;
    }
}
