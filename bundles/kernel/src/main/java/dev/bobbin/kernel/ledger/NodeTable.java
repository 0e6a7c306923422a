package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.Resources;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A partition's nodes, each in a numbered slot, and which of them have changed when. */
public final class NodeTable {
    private final List<@Nullable Node> slots = new ArrayList<>();
    private final BitSet occupied = new BitSet();
    private final Set<Node> nodes = new LinkedHashSet<>();
    private final Map<String, Set<Node>> byLocation = new HashMap<>();
    private final Map<Resources, Integer> capacities = new HashMap<>();
    private final Map<Resources, Integer> sharingCapacities = new HashMap<>();
    private final ChangeOrder changes = new ChangeOrder();
    private long additions;

    void add(Node node) {
        node.slot = occupied.nextClearBit(0);
        occupied.set(node.slot);
        additions++;
        if (node.slot == slots.size()) {
            slots.add(null);
        }
        slots.set(node.slot, node);
        changed(node.slot);
        nodes.add(node);
        countCapacity(node, 1);
        for (String location : List.of(node.id().host(), node.rack())) {
            byLocation
                    .computeIfAbsent(location, unused -> new LinkedHashSet<>())
                    .add(node);
        }
    }

    void remove(Node node) {
        occupied.clear(node.slot);
        slots.set(node.slot, null);
        changed(node.slot);
        node.slot = -1;
        nodes.remove(node);
        countCapacity(node, -1);
        for (String location : List.of(node.id().host(), node.rack())) {
            byLocation.computeIfPresent(
                    location, (unused, there) -> there.remove(node) && there.isEmpty() ? null : there);
        }
    }

    private void countCapacity(Node node, int count) {
        Counts.add(capacities, node.capacity(), count);
        if (node.spec().sharesGpus() && node.gpus().devices(node.capacity()) > 0) {
            Counts.add(sharingCapacities, node.capacity(), count);
        }
    }

    /** Rises with every change to a node. */
    public long version() {
        return changes.version();
    }

    void changed(int number) {
        changes.note(number);
    }

    /** Visits the slots that have changed since a version, and returns the current one. All have since version zero. */
    public long forEachChangedSince(long since, IntConsumer visitor) {
        changes.forEachSince(since, visitor);
        return changes.version();
    }

    /** How many slots have changed since a version. It counts no further than the limit. */
    public long countChangedSince(long since, long limit) {
        return changes.countSince(since, limit);
    }

    /** How many nodes have ever been added. While this stays the same, no slot gets a new node. */
    public long additions() {
        return additions;
    }

    /** The number of slots, occupied or not. */
    public int slots() {
        return slots.size();
    }

    public @Nullable Node nodeIn(int slot) {
        return slots.get(slot);
    }

    public Collection<Node> nodes() {
        return Collections.unmodifiableCollection(nodes);
    }

    /** The nodes of a host or a rack. */
    public Set<Node> nodesAt(String location) {
        return byLocation.getOrDefault(location, Set.of());
    }

    /** The number of distinct hosts. */
    public int hosts() {
        return (int) byLocation.keySet().stream()
                .filter(location -> !location.startsWith("/"))
                .count();
    }

    /** The distinct sizes of the nodes. */
    Set<Resources> capacities() {
        return capacities.keySet();
    }

    /** Those of the nodes that give out fractions of their GPUs. */
    Set<Resources> sharingCapacities() {
        return sharingCapacities.keySet();
    }
}
