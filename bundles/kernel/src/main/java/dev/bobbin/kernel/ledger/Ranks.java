package dev.bobbin.kernel.ledger;

import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.QueueView;
import java.util.Objects;

/** Where the line gets its order. Both parts of an answer come from one call into the scheduler, since each call has a cost. */
public interface Ranks {
    /** A rank, and from when it must be asked for again. */
    record Timed(Rank rank, long staleAt) {
        public static final Timed EQUAL = new Timed(Rank.EQUAL, Rank.NEVER_STALE);

        public Timed {
            Objects.requireNonNull(rank, "the policy returned null");
        }
    }

    Timed of(QueueView queue);

    Timed of(ApplicationView application);
}
