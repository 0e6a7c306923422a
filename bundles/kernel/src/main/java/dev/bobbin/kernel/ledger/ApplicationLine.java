package dev.bobbin.kernel.ledger;

import java.util.BitSet;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One application's part of the {@link Line}: its asks that are in line, and its place in its leaf. */
final class ApplicationLine {
    private static final Comparator<Ask> BY_LANE = (left, right) -> left.lane() == right.lane()
            ? Ask.MOST_URGENT_FIRST.compare(left, right)
            : Integer.compare(left.lane().id, right.lane().id);

    private final ApplicationAccount application;
    private final NavigableSet<Ask> asks = new TreeSet<>(BY_LANE);
    /** The most urgent of each lane. */
    private final NavigableSet<Ask> heads = new TreeSet<>(Ask.MOST_URGENT_FIRST);

    final RankOrder.Place<Account> place;

    ApplicationLine(ApplicationAccount application) {
        this.application = application;
        this.place = new RankOrder.Place<>(application, new BitSet(), application.arrival());
    }

    private QueueLine leaf() {
        return application.queue().line;
    }

    void joinLeaf() {
        leaf().members.add(place);
        heads.forEach(head -> leaf().update(head.lane()));
    }

    void leaveLeaf() {
        leaf().members.remove(place);
        heads.forEach(head -> leaf().update(head.lane()));
    }

    void add(Ask ask) {
        asks.add(ask);
        if (!sharesLane(ask, asks.lower(ask))) {
            heads.add(ask);
            Ask former = asks.higher(ask);
            if (sharesLane(ask, former)) {
                heads.remove(former);
            } else {
                offer(ask.lane(), true);
            }
        }
    }

    void remove(Ask ask) {
        asks.remove(ask);
        if (heads.remove(ask)) {
            Ask next = asks.higher(ask);
            if (sharesLane(ask, next)) {
                heads.add(next);
            } else {
                offer(ask.lane(), false);
            }
        }
    }

    private static boolean sharesLane(Ask ask, @Nullable Ask other) {
        return other != null && other.lane() == ask.lane();
    }

    private void offer(Lane lane, boolean isOffered) {
        place.offer(lane.id, isOffered);
        leaf().update(lane);
    }

    boolean contains(Ask ask) {
        return asks.contains(ask);
    }

    /** Its most urgent ask in any of some lanes. */
    @Nullable
    Ask first(BitSet lanes) {
        for (Ask head : heads) {
            if (lanes.get(head.lane().id)) {
                return head;
            }
        }
        return null;
    }
}
