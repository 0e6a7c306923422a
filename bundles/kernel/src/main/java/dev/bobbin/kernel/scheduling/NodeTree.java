package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.ranker.CostBounds;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.NodeTable;
import dev.bobbin.kernel.ledger.Partition;
import java.util.Arrays;
import java.util.BitSet;
import java.util.PriorityQueue;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A partition's nodes in the order of the ranker's {@link CostBounds measures}, for all shapes at once. It is a treap, in which
 * each entry also has the least measures and the most room of its subtree. A {@link NodeSearch} reads it.
 */
final class NodeTree {
    /** What is known of one node, or the best of each figure among several. */
    static final class Summary implements Comparable<Summary> {
        final Entry entry;
        final double[] measures;
        /** By type. */
        final long[] room;

        long tieBreaker;
        /** For the shape of the search that is under way. */
        double floor;

        private Summary(Entry entry, int measures, int types) {
            this.entry = entry;
            this.measures = new double[measures];
            this.room = new long[types];
        }

        /** The most promising comes first. */
        @Override
        public int compareTo(Summary other) {
            return floor == other.floor ? Long.compare(tieBreaker, other.tieBreaker) : floor < other.floor ? -1 : 1;
        }

        /** Returns whether that changed anything. */
        private boolean combine(Summary one, Summary two, Summary three) {
            long first = Math.min(one.tieBreaker, Math.min(two.tieBreaker, three.tieBreaker));
            boolean changed = first != tieBreaker;
            tieBreaker = first;
            for (int index = 0; index < measures.length; index++) {
                double least = Math.min(one.measures[index], Math.min(two.measures[index], three.measures[index]));
                changed |= least != measures[index];
                measures[index] = least;
            }
            for (int type = 0; type < room.length; type++) {
                long most = Math.max(one.room[type], Math.max(two.room[type], three.room[type]));
                changed |= most != room[type];
                room[type] = most;
            }
            return changed;
        }

        private boolean precedes(Summary other) {
            for (int index = 0; index < measures.length; index++) {
                if (measures[index] != other.measures[index]) {
                    return measures[index] < other.measures[index];
                }
            }
            return tieBreaker < other.tieBreaker;
        }
    }

    /** One slot of the node table. */
    static final class Entry {
        final int slot;
        final Summary own;
        final Summary subtree;

        @Nullable
        Entry left;

        @Nullable
        Entry right;

        private @Nullable Entry parent;

        private Entry(int slot, int measures, int types) {
            this.slot = slot;
            this.own = new Summary(this, measures, types);
            this.subtree = new Summary(this, measures, types);
        }

        /** Fixed, and as good as random. */
        private int priority() {
            int mixed = slot * 0x9e3779b9;
            return (mixed ^ (mixed >>> 16)) * 0x85ebca6b;
        }

        private boolean summarise() {
            return subtree.combine(own, left == null ? own : left.subtree, right == null ? own : right.subtree);
        }
    }

    final Partition partition;
    final Ranker ranker;
    final Demand demand;
    final int types;
    final @Nullable CostBounds bounds;
    final TimeSlice slice;
    /** The slots that there has been no time to enter. The tree may have an earlier state of them. */
    final BitSet postponed = new BitSet();
    /** The slots of the nodes that come after all others. They are not in the tree, and nor are the late ones. */
    final BitSet avoided = new BitSet();
    /** What the search that is under way has yet to look at. */
    final PriorityQueue<Summary> promising = new PriorityQueue<>();

    @Nullable
    Entry root;

    /** How many nodes had changed at the latest {@link #catchUp}. */
    int changed;

    private final int measures;
    private final IntConsumer onChange = this::onChange;
    private @Nullable Entry[] entries = new Entry[0];
    private long version;

    NodeTree(Partition partition, Ranker ranker, Demand demand) {
        this.partition = partition;
        this.ranker = ranker;
        this.demand = demand;
        types = partition.types().size();
        bounds = ranker.bounds(demand).orElse(null);
        measures = bounds == null ? 0 : bounds.measures();
        slice = new TimeSlice(partition::now);
        version = partition.nodeTable().version();
        postponed.set(0, partition.nodeTable().slots());
    }

    /** Among equal costs the lowest wins: the node on which a container ended longest ago, and else the first slot. */
    static long tieBreakerOf(Node node) {
        return node.lastRelease() > 0 ? node.lastRelease() : (long) Integer.MIN_VALUE + node.slot();
    }

    /** Starts a slice of time, and enters the nodes that have changed for half of it. */
    void catchUp() {
        NodeTable table = partition.nodeTable();
        if (entries.length < table.slots()) {
            entries = Arrays.copyOf(entries, 2 * table.slots());
        }
        slice.restart();
        changed = 0;
        version = table.forEachChangedSince(version, onChange);
        for (int slot = postponed.nextSetBit(0);
                slot >= 0 && !slice.isHalfOver();
                slot = postponed.nextSetBit(slot + 1)) {
            update(slot);
        }
    }

    private void onChange(int slot) {
        changed++;
        update(slot);
    }

    private void update(int slot) {
        postponed.set(slot, slice.isHalfOver());
        if (slice.isHalfOver()) {
            return;
        }
        Entry entry = entries[slot];
        if (entry == null) {
            entry = new Entry(slot, measures, types);
            entries[slot] = entry;
        } else if (entry.parent != null || entry == root) {
            remove(entry);
        }
        Node node = partition.nodeTable().nodeIn(slot);
        avoided.set(slot, node != null && node.avoidance().byAll());
        if (node != null && !node.isLate() && !node.avoidance().byAll()) {
            describe(node, entry.own);
            insert(entry);
        }
        slice.step();
    }

    private void describe(Node node, Summary summary) {
        summary.tieBreaker = tieBreakerOf(node);
        for (int type = 0; type < types; type++) {
            summary.room[type] = node.room(type);
        }
        if (bounds != null) {
            Arrays.fill(summary.measures, 0);
            bounds.measure(node, summary.measures);
        }
    }

    private void insert(Entry entry) {
        Entry parent = null;
        boolean isLeft = false;
        for (Entry next = root; next != null; next = isLeft ? next.left : next.right) {
            parent = next;
            isLeft = entry.own.precedes(next.own);
        }
        attach(parent, isLeft, entry);
        while (entry.parent != null && entry.priority() > entry.parent.priority()) {
            Entry former = entry.parent;
            rotate(former, entry);
            former.summarise();
        }
        entry.summarise();
        summariseFrom(entry.parent);
    }

    private void remove(Entry entry) {
        Entry above = entry.parent;
        while (entry.left != null && entry.right != null) {
            rotate(entry, entry.left.priority() > entry.right.priority() ? entry.left : entry.right);
        }
        Entry lowest = entry.parent;
        attach(lowest, lowest != null && lowest.left == entry, entry.left != null ? entry.left : entry.right);
        entry.parent = null;
        entry.left = null;
        entry.right = null;
        for (; lowest != null && lowest != above; lowest = lowest.parent) {
            lowest.summarise();
        }
        summariseFrom(above);
    }

    /** Puts a child in its parent's place, and keeps the order. */
    private void rotate(Entry parent, Entry child) {
        Entry above = parent.parent;
        boolean isLeft = parent.left == child;
        attach(above, above != null && above.left == parent, child);
        attach(parent, isLeft, isLeft ? child.right : child.left);
        attach(child, !isLeft, parent);
    }

    private void attach(@Nullable Entry parent, boolean isLeft, @Nullable Entry child) {
        if (child != null) {
            child.parent = parent;
        }
        if (parent == null) {
            root = child;
        } else if (isLeft) {
            parent.left = child;
        } else {
            parent.right = child;
        }
    }

    /** Few nodes are the best of a large subtree in anything, so this mostly ends after a step or two. */
    private static void summariseFrom(@Nullable Entry lowest) {
        Entry entry = lowest;
        while (entry != null && entry.summarise()) {
            entry = entry.parent;
        }
    }
}
