package dev.bobbin.kernel.ledger;

import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.view.Refusal;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One queue's part of the {@link Line}: its members in order, and the lanes in which it has something to offer to its parent. */
final class QueueLine {
    private final @Nullable QueueLine parent;
    /** The lanes whose shape would take this queue past its maximum. */
    private final Map<Lane, Refusal> blocked = new HashMap<>();

    /** The lanes that a member offers, and that are not blocked. */
    final BitSet offered = new BitSet();

    /** A parent's children, or a leaf's applications. */
    RankOrder<Account> members = new RankOrder<>();

    private final RankOrder.Place<Account> place;

    /** A leaf's asks that its rules have refused. Those for masters are apart, since only a master's end helps them. */
    final Set<AskGroup> limited = new LinkedHashSet<>();

    final Set<AskGroup> limitedMasters = new LinkedHashSet<>();
    /** Whether the leaf has been granted anything since the first of {@link #limited} was refused. */
    boolean hasGrown;

    /** @param serial breaks ties with its siblings */
    QueueLine(QueueAccount queue, @Nullable QueueLine parent, long serial) {
        this.parent = parent;
        this.place = new RankOrder.Place<>(queue, offered, serial);
        if (parent != null) {
            parent.members.add(place);
        }
    }

    Rank rank() {
        return place.rank();
    }

    /** Moves the queue among its siblings. */
    void reorder(Rank rank) {
        if (parent != null) {
            parent.members.reorder(place, rank);
        }
    }

    /** Removes a child that offers nothing. */
    void remove(QueueLine child) {
        members.remove(child.place);
    }

    /** Takes over the applications of a discarded leaf. Nothing may be set aside there, or blocked in this tree. */
    void takeOver(QueueLine former) {
        members = former.members;
        former.offered.stream().forEach(lane -> {
            for (QueueLine queue = this; queue != null; queue = queue.parent) {
                queue.place.offer(lane, true);
            }
        });
    }

    /** Returns whether the lane was not blocked before. */
    boolean block(Lane lane, Refusal refusal) {
        boolean isNew = blocked.put(lane, refusal) == null;
        update(lane);
        return isNew;
    }

    void unblockAll() {
        if (!blocked.isEmpty()) {
            List<Lane> lanes = List.copyOf(blocked.keySet());
            blocked.clear();
            lanes.stream().filter(lane -> lane.size() > 0).forEach(this::update);
        }
    }

    /** Why this queue, or the nearest ancestor that does, blocks a lane. */
    @Nullable
    Refusal blockage(Lane lane) {
        Refusal refusal = blocked.get(lane);
        return refusal != null || parent == null ? refusal : parent.blockage(lane);
    }

    /** Call it when a member has begun or ceased to offer a lane. */
    void update(Lane lane) {
        boolean isOffered = members.offers(lane.id) && !blocked.containsKey(lane);
        if (isOffered != offered.get(lane.id)) {
            place.offer(lane.id, isOffered);
            if (parent != null) {
                parent.update(lane);
            }
        }
    }
}
