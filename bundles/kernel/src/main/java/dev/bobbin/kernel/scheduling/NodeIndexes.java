package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Footprint;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The indexes of the shapes in recent use. One that is evicted costs a visit to every node when it is next needed. */
final class NodeIndexes {
    private static final int MAX_INDEXES = 256;

    /** The variant is what the ranker has given for an ask, if that is not the ranker itself. */
    private record Key(
            Partition partition,
            Footprint footprint,
            boolean isOfShortfall,
            @Nullable Ranker variant) {}

    private final class Entry {
        final NodeIndex index;
        Demand demand = Demand.NONE;

        Entry(Key key) {
            Partition partition = key.partition;
            Footprint footprint = key.footprint;
            index = key.isOfShortfall
                    ? new NodeIndex(
                            partition.nodeTable(),
                            node -> partition.enforcement().couldHold(node, footprint),
                            node -> partition.enforcement().shortfall(node, footprint),
                            node -> 0,
                            partition::now)
                    : new NodeIndex(
                            partition.nodeTable(),
                            node -> partition.enforcement().hasRoom(node, footprint),
                            node -> node.avoidance().byAll()
                                    ? NodeIndex.LAST_RESORT
                                    : Objects.requireNonNullElseGet(key.variant, ranker)
                                            .cost(node, footprint.shape(), demand),
                            Node::lastRelease,
                            partition::now);
        }
    }

    private final Map<Key, Entry> indexes = new LinkedHashMap<>(16, 0.75f, true);
    private final FilteredIndexes filtered = new FilteredIndexes();
    private final Supplier<Ranker> ranker;

    NodeIndexes(Supplier<Ranker> ranker) {
        this.ranker = ranker;
    }

    /**
     * The nodes that have room for a shape, by the ranker's cost and with the avoided ones last. Among equals, the one where a
     * container ended longest ago comes first: they take turns, and one that fails all it gets goes to the back each time.
     */
    NodeIndex withRoom(Partition partition, Footprint footprint) {
        return upToDate(new Key(partition, footprint, false, null), demand(partition));
    }

    /** The same, as the ranker costs them for one ask. */
    NodeIndex withRoom(Partition partition, Ask ask) {
        Ranker general = ranker.get();
        Ranker own = general.forAsk(ask);
        return upToDate(new Key(partition, ask.footprint(), false, own == general ? null : own), demand(partition));
    }

    /** What {@link #withRoom} has just given for an ask, perhaps without some nodes that break its constraint. */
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
        return upToDate(new Key(partition, footprint, true, null), Demand.NONE);
    }

    private NodeIndex upToDate(Key key, Demand demand) {
        Entry entry = indexes.get(key);
        if (entry == null) {
            entry = new Entry(key);
            indexes.put(key, entry);
            if (indexes.size() > MAX_INDEXES) {
                indexes.remove(indexes.keySet().iterator().next());
            }
        }
        if (!entry.demand.equals(demand)) {
            entry.demand = demand;
            entry.index.expire();
        }
        entry.index.catchUp();
        return entry.index;
    }

    /** Has all nodes costed again, each index when it is next used. */
    void expire() {
        forgetAsks();
        indexes.keySet().removeIf(key -> key.variant != null);
        indexes.values().forEach(entry -> entry.index.expire());
    }
}
