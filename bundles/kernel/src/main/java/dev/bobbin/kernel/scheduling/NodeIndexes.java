package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Footprint;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Ranks the nodes for each shape in the cheaper of two ways. A search of the partition's {@link NodeTree} costs nothing between
 * two placements. A {@link NodeIndex} answers at once, but costs every node that has changed since it was last read.
 */
final class NodeIndexes {
    private static final int MAX_SHAPES = 8192;
    /** Of all indexes together. A slot takes 24 to 48 bytes. */
    private static final int MAX_SLOTS = 4_000_000;
    /** An index counts for no fewer slots than this. */
    private static final int LEAST_SLOTS = 1000;

    /** An index is built over several placements, each of which adds as much as its search costs, and at least so many nodes. */
    private static final int LEAST_BUILT_AT_ONCE = 256;

    /** The variant is what the ranker has given for an ask, if that is not the ranker itself. */
    private record Key(
            Partition partition,
            Footprint footprint,
            boolean isOfShortfall,
            @Nullable Ranker variant) {}

    /** How one shape has been served. */
    private static final class Use {
        final Key key;
        final IndexSavings savings;

        @Nullable
        NodeIndex index;

        Demand demand = Demand.NONE;

        Use(Key key) {
            this.key = key;
            savings = new IndexSavings(key.partition.nodeTable());
        }
    }

    private final Map<Key, Use> uses = new LinkedHashMap<>(16, 0.75f, true);
    /** The uses that have an index, each with the slots that it counts for. */
    private final Map<Use, Integer> indexed = new LinkedHashMap<>(16, 0.75f, true);

    private final Map<Partition, NodeTree> trees = new HashMap<>();
    private final FilteredIndexes filtered = new FilteredIndexes();
    private final Supplier<Ranker> ranker;
    private long slots;

    NodeIndexes(Supplier<Ranker> ranker) {
        this.ranker = ranker;
    }

    /** What a ranker says of a node, unless that is avoided. */
    static double cost(Ranker ranker, Node node, Footprint footprint, Demand demand) {
        return node.avoidance().byAll() ? NodeIndex.LAST_RESORT : ranker.cost(node, footprint.shape(), demand);
    }

    /** Whether any node has room. It asks the ranker for no cost. */
    boolean hasRoom(Partition partition, Footprint footprint) {
        return !new NodeSearch(tree(partition), footprint, ranker.get(), steps -> {}).isEmpty();
    }

    /**
     * The nodes that have room for an ask, by the ranker's cost and with the avoided ones last. Among equals, the one where a
     * container ended longest ago comes first: they take turns, and one that fails all it gets goes to the back each time.
     */
    RankedNodes withRoom(Partition partition, Ask ask) {
        Use use = useOf(partition, ask);
        Demand demand = demand(partition);
        if (use.index != null && !use.demand.equals(demand)) {
            dropIndex(use);
        }
        if (use.index == null ? use.savings.earnsIndex() && findSpaceFor(use) : use.savings.keepsIndex()) {
            NodeIndex index = index(use, demand, NodeIndex::rebuild);
            if (index.build(Math.max(LEAST_BUILT_AT_ONCE, use.savings.latestSearch()))) {
                return index;
            }
        } else {
            dropIndex(use);
        }
        NodeTree tree = tree(partition);
        int changed = tree.changed;
        return new NodeSearch(tree, ask.footprint(), rankerOf(use.key), steps -> use.savings.searched(changed, steps));
    }

    /** The same for a scheduling request, whose handler may read all the nodes in order. */
    NodeIndex indexWithRoom(Partition partition, Ask ask) {
        return upToDate(useOf(partition, ask), demand(partition));
    }

    /** What {@link #indexWithRoom} has just given for an ask, perhaps without some nodes that break its constraint. */
    NodeIndex narrow(NodeIndex withRoom, Ask ask) {
        return filtered.narrow(withRoom, ask);
    }

    /** Lets go of what was kept for single asks. */
    void forgetAsks() {
        filtered.clear();
    }

    /** What the ranker is told of a partition's demand. */
    Demand demand(Partition partition) {
        return ranker.get().readsDemand() ? partition.history().demand() : Demand.NONE;
    }

    /** The nodes that are large enough for a shape, those that come closest to having room first. */
    NodeIndex byShortfall(Partition partition, Footprint footprint) {
        return upToDate(useOf(new Key(partition, footprint, true, null)), Demand.NONE);
    }

    private Use useOf(Partition partition, Ask ask) {
        Ranker general = ranker.get();
        Ranker own = general.forAsk(ask);
        return useOf(new Key(partition, ask.footprint(), false, own == general ? null : own));
    }

    private Use useOf(Key key) {
        Use use = uses.get(key);
        if (use == null) {
            use = new Use(key);
            uses.put(key, use);
            if (uses.size() > MAX_SHAPES) {
                dropIndex(Objects.requireNonNull(
                        uses.remove(uses.keySet().iterator().next())));
            }
        }
        return use;
    }

    private Ranker rankerOf(Key key) {
        return key.variant == null ? ranker.get() : key.variant;
    }

    private NodeTree tree(Partition partition) {
        Demand demand = demand(partition);
        NodeTree tree = trees.get(partition);
        if (tree == null || !tree.demand.equals(demand)) {
            trees.keySet().removeIf(other -> other.nodeTable().nodes().isEmpty());
            tree = new NodeTree(partition, ranker.get(), demand);
            trees.put(partition, tree);
        }
        tree.catchUp();
        return tree;
    }

    private NodeIndex upToDate(Use use, Demand demand) {
        NodeIndex index = index(use, demand, NodeIndex::expire);
        index.catchUp();
        // This reader would have to build it again, so a plain ask of the same shape must not drop it.
        use.savings.fill();
        return index;
    }

    /** @param renew is applied to an index that is new, or of another demand */
    private NodeIndex index(Use use, Demand demand, Consumer<NodeIndex> renew) {
        NodeIndex index = use.index == null ? newIndex(use) : use.index;
        if (use.index == null || !use.demand.equals(demand)) {
            renew.accept(index);
        }
        use.index = index;
        use.demand = demand;
        int size = sizeOfIndex(use.key.partition);
        Integer before = indexed.get(use);
        if (before == null || before != size) {
            indexed.put(use, size);
            slots += size - (before == null ? 0 : before);
            while (indexed.size() > 1 && slots > MAX_SLOTS) {
                dropIndex(indexed.keySet().iterator().next());
            }
        }
        return index;
    }

    private NodeIndex newIndex(Use use) {
        dropIdleIndexes();
        Partition partition = use.key.partition;
        Footprint footprint = use.key.footprint;
        Ranker own = rankerOf(use.key);
        return use.key.isOfShortfall
                ? new NodeIndex(
                        partition.nodeTable(),
                        node -> partition.enforcement().couldHold(node, footprint),
                        node -> partition.enforcement().shortfall(node, footprint),
                        node -> 0,
                        partition::now)
                : new NodeIndex(
                        partition.nodeTable(),
                        node -> partition.enforcement().hasRoom(node, footprint),
                        node -> cost(own, node, footprint, use.demand),
                        Node::lastRelease,
                        partition::now);
    }

    private static int sizeOfIndex(Partition partition) {
        return Math.max(LEAST_SLOTS, partition.nodeTable().slots());
    }

    /**
     * If indexes in use gave way to one another, each would be made afresh for every placement. A shape that finds no space
     * starts saving again.
     */
    private boolean findSpaceFor(Use use) {
        dropIdleIndexes();
        boolean isFound = indexed.isEmpty() || slots + sizeOfIndex(use.key.partition) <= MAX_SLOTS;
        if (!isFound) {
            use.savings.clear();
        }
        return isFound;
    }

    /** The least recently used need not be among them, since its partition may be quiet. */
    private void dropIdleIndexes() {
        indexed.keySet().stream().filter(use -> use.savings.isIdle()).toList().forEach(this::dropIndex);
    }

    /** The shape has to earn its next one. */
    private void dropIndex(Use use) {
        if (use.index != null) {
            use.index = null;
            use.savings.clear();
            slots -= Objects.requireNonNull(indexed.remove(use));
        }
    }

    /** Call it when the ranker, the calculator or the resource types have changed. A tree does not depend on the calculator. */
    void expire() {
        forgetAsks();
        uses.clear();
        indexed.clear();
        slots = 0;
        trees.values()
                .removeIf(tree -> tree.ranker != ranker.get()
                        || tree.types != tree.partition.types().size());
    }
}
