package dev.bobbin.kernel.ledger;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One application's part of the {@link Line}: its asks that are in line, and its place in its leaf. */
final class ApplicationLine {
    private final ApplicationAccount application;
    private final Map<Lane, NavigableSet<Ask>> byLane = new HashMap<>();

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
        byLane.keySet().forEach(leaf()::update);
    }

    void leaveLeaf() {
        leaf().members.remove(place);
        byLane.keySet().forEach(leaf()::update);
    }

    void add(Ask ask) {
        NavigableSet<Ask> asks = byLane.computeIfAbsent(ask.lane(), unused -> new TreeSet<>(Ask.MOST_URGENT_FIRST));
        asks.add(ask);
        if (asks.size() == 1) {
            offer(ask.lane(), true);
        }
    }

    void remove(Ask ask) {
        NavigableSet<Ask> asks = Objects.requireNonNull(byLane.get(ask.lane()));
        asks.remove(ask);
        if (asks.isEmpty()) {
            byLane.remove(ask.lane());
            offer(ask.lane(), false);
        }
    }

    private void offer(Lane lane, boolean isOffered) {
        place.offer(lane.id, isOffered);
        leaf().update(lane);
    }

    boolean contains(Ask ask) {
        NavigableSet<Ask> asks = byLane.get(ask.lane());
        return asks != null && asks.contains(ask);
    }

    /** Its most urgent ask in any of some lanes. */
    @Nullable
    Ask first(BitSet lanes) {
        Ask best = null;
        for (Map.Entry<Lane, NavigableSet<Ask>> lane : byLane.entrySet()) {
            Ask head = lanes.get(lane.getKey().id) ? lane.getValue().first() : null;
            if (head != null && (best == null || Ask.MOST_URGENT_FIRST.compare(head, best) < 0)) {
                best = head;
            }
        }
        return best;
    }
}
