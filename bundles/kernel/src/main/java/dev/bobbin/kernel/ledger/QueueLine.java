package dev.bobbin.kernel.ledger;

import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.view.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One queue's part of the {@link Line}: the lanes in which it has something to offer to its parent. */
final class QueueLine {
    private final @Nullable QueueLine parent;
    /** By lane: in a leaf its entries, in a parent the children that offer the lane. */
    private int[] offers = new int[0];

    private List<NavigableSet<LaneEntry>> entries = new ArrayList<>();
    /** The lanes whose shape would take this queue past its maximum. */
    private final Map<Lane, Refusal> blocked = new HashMap<>();

    /** The lanes that have offers and are not blocked. */
    final BitSet offered = new BitSet();
    /** A leaf's asks that its rules have refused. Those for masters are apart, since only a master's end helps them. */
    final Set<Ask> limited = new LinkedHashSet<>();

    final Set<Ask> limitedMasters = new LinkedHashSet<>();
    /** Whether the leaf has been granted anything since the first of {@link #limited} was refused. */
    boolean hasGrown;

    QueueLine(@Nullable QueueLine parent) {
        this.parent = parent;
    }

    void add(LaneEntry entry) {
        while (entries.size() <= entry.lane.id) {
            entries.add(new TreeSet<>(LaneEntry.FIRST_IN_LINE));
        }
        entries.get(entry.lane.id).add(entry);
        offer(entry.lane, 1);
    }

    /** Takes over the entries of a discarded leaf, in which nothing is set aside. */
    void takeOver(QueueLine former) {
        entries = former.entries;
        entries.stream().filter(lane -> !lane.isEmpty()).forEach(lane -> offer(lane.first().lane, lane.size()));
    }

    void remove(LaneEntry entry) {
        entries.get(entry.lane.id).remove(entry);
        offer(entry.lane, -1);
    }

    void reorder(ApplicationAccount application, Rank rank) {
        if (rank.compareTo(application.rank) == 0) {
            return;
        }
        for (LaneEntry entry : application.entries.values()) {
            entries.get(entry.lane.id).remove(entry);
        }
        application.rank = rank;
        application.partition().line().reordered();
        for (LaneEntry entry : application.entries.values()) {
            entries.get(entry.lane.id).add(entry);
        }
    }

    /** A leaf's first ask in any of the given lanes, which must be among those offered. */
    @Nullable
    Ask first(BitSet lanes) {
        LaneEntry best = null;
        for (int lane = lanes.nextSetBit(0); lane >= 0; lane = lanes.nextSetBit(lane + 1)) {
            LaneEntry head = entries.get(lane).first();
            if (best == null || LaneEntry.FIRST_IN_LINE.compare(head, best) < 0) {
                best = head;
            }
        }
        return best == null ? null : best.asks.first();
    }

    /** Returns whether the lane was not blocked before. */
    boolean block(Lane lane, Refusal refusal) {
        boolean isNew = blocked.put(lane, refusal) == null;
        offer(lane, 0);
        return isNew;
    }

    void unblockAll() {
        if (!blocked.isEmpty()) {
            List<Lane> lanes = List.copyOf(blocked.keySet());
            blocked.clear();
            lanes.forEach(lane -> offer(lane, 0));
        }
    }

    /** Why this queue, or the nearest ancestor that does, blocks a lane. */
    @Nullable
    Refusal blockage(Lane lane) {
        Refusal refusal = blocked.get(lane);
        return refusal != null || parent == null ? refusal : parent.blockage(lane);
    }

    private void offer(Lane lane, int change) {
        if (offers.length <= lane.id) {
            offers = Arrays.copyOf(offers, 2 * lane.id + 1);
        }
        offers[lane.id] += change;
        boolean isOffered = offers[lane.id] > 0 && !blocked.containsKey(lane);
        if (isOffered != offered.get(lane.id)) {
            offered.set(lane.id, isOffered);
            if (parent != null) {
                parent.offer(lane, isOffered ? 1 : -1);
            }
        }
    }
}
