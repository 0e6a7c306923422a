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

/**
 * A partition's nodes, each in a numbered slot. Slots are linked in the order of their last change, so that an index
 * catches up by visiting each changed one once, however long it has been idle.
 */
public final class NodeTable {
    private static final class Slot {
        final int number;
        long changedAt;

        @Nullable
        Node node;

        @Nullable
        Slot older;

        @Nullable
        Slot newer;

        Slot(int number) {
            this.number = number;
        }
    }

    private final List<Slot> slots = new ArrayList<>();
    private final BitSet occupied = new BitSet();
    private final Set<Node> nodes = new LinkedHashSet<>();
    private final Map<String, Set<Node>> byLocation = new HashMap<>();
    private final Map<Resources, Integer> capacities = new HashMap<>();
    private final Map<Resources, Integer> sharingCapacities = new HashMap<>();
    private @Nullable Slot newest;
    private long version;
    private long additions;

    void add(Node node) {
        node.slot = occupied.nextClearBit(0);
        occupied.set(node.slot);
        additions++;
        if (node.slot == slots.size()) {
            slots.add(new Slot(node.slot));
        }
        slots.get(node.slot).node = node;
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
        slots.get(node.slot).node = null;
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
        return version;
    }

    void changed(int number) {
        Slot slot = slots.get(number);
        slot.changedAt = ++version;
        if (slot == newest) {
            return;
        }
        if (slot.older != null) {
            slot.older.newer = slot.newer;
        }
        if (slot.newer != null) {
            slot.newer.older = slot.older;
        }
        slot.older = newest;
        slot.newer = null;
        if (newest != null) {
            newest.newer = slot;
        }
        newest = slot;
    }

    /** Visits the slots that have changed since a version, and returns the current one. All have since version zero. */
    public long forEachChangedSince(long since, IntConsumer visitor) {
        for (Slot slot = newest; slot != null && slot.changedAt > since; slot = slot.older) {
            visitor.accept(slot.number);
        }
        return version;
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
        return slots.get(slot).node;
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
