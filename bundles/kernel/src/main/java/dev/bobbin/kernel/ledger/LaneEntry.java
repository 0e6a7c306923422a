package dev.bobbin.kernel.ledger;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;

/** An application's place in a lane of its leaf, which stands for all its asks there. */
public final class LaneEntry {
    /** The order of applications; between one application's entries, the order of their asks. */
    static final Comparator<LaneEntry> FIRST_IN_LINE = (left, right) -> {
        if (left.application == right.application) {
            return left == right ? 0 : Ask.MOST_URGENT_FIRST.compare(left.asks.first(), right.asks.first());
        }
        int order = left.application.rank.compareTo(right.application.rank);
        return order != 0 ? order : Long.compare(left.application.arrival(), right.application.arrival());
    };

    final ApplicationAccount application;
    final Lane lane;
    final NavigableSet<Ask> asks = new TreeSet<>(Ask.MOST_URGENT_FIRST);

    LaneEntry(ApplicationAccount application, Lane lane) {
        this.application = application;
        this.lane = lane;
    }
}
