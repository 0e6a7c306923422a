package dev.bobbin.kernel.ledger;

import dev.bobbin.api.view.Headcount;
import java.util.HashMap;
import java.util.Map;

/** Counts a queue's applications, in all and by user. */
final class ApplicationCounts {
    private final Map<String, Headcount> byUser = new HashMap<>();
    private Headcount all = Headcount.NONE;

    void count(String user, int submitted, int started) {
        Headcount change = new Headcount(submitted, started);
        all = sum(all, change);
        if (byUser.merge(user, change, ApplicationCounts::sum).equals(Headcount.NONE)) {
            byUser.remove(user);
        }
    }

    void add(ApplicationCounts other) {
        all = sum(all, other.all);
        other.byUser.forEach((user, count) -> byUser.merge(user, count, ApplicationCounts::sum));
    }

    private static Headcount sum(Headcount left, Headcount right) {
        return new Headcount(left.submitted() + right.submitted(), left.started() + right.started());
    }

    Headcount all() {
        return all;
    }

    Headcount of(String user) {
        return byUser.getOrDefault(user, Headcount.NONE);
    }
}
