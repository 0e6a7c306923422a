package dev.bobbin.kernel.ledger;

import dev.bobbin.api.scheduler.Rank;
import java.util.BitSet;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A queue's children or applications, in rank order. It is a treap in which each subtree knows the lanes that it offers, so the
 * first member to offer any of some lanes is found without a look at those ahead of it.
 */
final class RankOrder<T> {
    /** A member's place, and the root of a subtree. */
    static final class Place<T> implements Comparable<Place<T>> {
        private final T member;
        private final BitSet ownLanes;
        private final long serial;
        private final long priority;
        private final BitSet lanes = new BitSet();
        private Rank rank = Rank.EQUAL;
        private @Nullable Place<T> above;
        private @Nullable Place<T> ahead;
        private @Nullable Place<T> behind;

        /** @param serial tells it from the other members, and breaks ties between ranks */
        Place(T member, BitSet ownLanes, long serial) {
            this.member = member;
            this.ownLanes = ownLanes;
            this.serial = serial;
            this.priority = new SplittableRandom(serial).nextLong();
        }

        Rank rank() {
            return rank;
        }

        @Override
        public int compareTo(Place<T> other) {
            int order = rank.compareTo(other.rank);
            return order != 0 ? order : Long.compare(serial, other.serial);
        }

        private Place<T> between(@Nullable Place<T> first, @Nullable Place<T> last) {
            lanes.clear();
            lanes.or(ownLanes);
            ahead = adopt(first);
            behind = adopt(last);
            return this;
        }

        private @Nullable Place<T> adopt(@Nullable Place<T> subtree) {
            if (subtree != null) {
                subtree.above = this;
                lanes.or(subtree.lanes);
            }
            return subtree;
        }

        /** Says whether the member offers a lane. */
        void offer(int lane, boolean offers) {
            ownLanes.set(lane, offers);
            for (Place<T> place = this; place != null; place = place.above) {
                boolean isOffered = place.ownLanes.get(lane)
                        || (place.ahead != null && place.ahead.lanes.get(lane))
                        || (place.behind != null && place.behind.lanes.get(lane));
                if (isOffered == place.lanes.get(lane)) {
                    return;
                }
                place.lanes.set(lane, isOffered);
            }
        }
    }

    private @Nullable Place<T> root;

    void add(Place<T> place) {
        setRoot(with(root, place));
    }

    void remove(Place<T> place) {
        setRoot(without(root, place));
        place.above = null;
    }

    void reorder(Place<T> place, Rank rank) {
        if (rank.compareTo(place.rank) != 0) {
            remove(place);
            place.rank = rank;
            add(place);
        }
    }

    boolean offers(int lane) {
        return root != null && root.lanes.get(lane);
    }

    /** The first member that offers any of some lanes. */
    @Nullable
    T first(BitSet lanes) {
        Place<T> place = root;
        while (place != null) {
            if (place.ahead != null && place.ahead.lanes.intersects(lanes)) {
                place = place.ahead;
            } else if (place.ownLanes.intersects(lanes)) {
                return place.member;
            } else {
                place = place.behind;
            }
        }
        return null;
    }

    private void setRoot(@Nullable Place<T> tree) {
        root = tree;
        if (tree != null) {
            tree.above = null;
        }
    }

    private Place<T> with(@Nullable Place<T> tree, Place<T> place) {
        if (tree == null) {
            return place.between(null, null);
        }
        if (place.compareTo(tree) < 0) {
            Place<T> ahead = with(tree.ahead, place);
            return ahead.priority > tree.priority
                    ? ahead.between(ahead.ahead, tree.between(ahead.behind, tree.behind))
                    : tree.between(ahead, tree.behind);
        }
        Place<T> behind = with(tree.behind, place);
        return behind.priority > tree.priority
                ? behind.between(tree.between(tree.ahead, behind.ahead), behind.behind)
                : tree.between(tree.ahead, behind);
    }

    private @Nullable Place<T> without(@Nullable Place<T> tree, Place<T> place) {
        if (tree == null || tree == place) {
            return joined(place.ahead, place.behind);
        }
        return place.compareTo(tree) < 0
                ? tree.between(without(tree.ahead, place), tree.behind)
                : tree.between(tree.ahead, without(tree.behind, place));
    }

    private @Nullable Place<T> joined(@Nullable Place<T> first, @Nullable Place<T> last) {
        if (first == null || last == null) {
            return first == null ? last : first;
        }
        return first.priority > last.priority
                ? first.between(first.ahead, joined(first.behind, last))
                : last.between(joined(first, last.ahead), last.behind);
    }
}
