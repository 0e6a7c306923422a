package dev.bobbin.kernel.time;

import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Deadlines that share one time-out. They are linked in the order of renewal, so every operation takes constant time. */
public final class Expiry<T> {
    /** One thing's deadline. Its owner keeps it, which spares a look-up for each renewal. */
    public interface Deadline {
        Deadline NONE = new Deadline() {
            @Override
            public void renew() {}

            @Override
            public void cancel() {}
        };

        /** Starts the time-out, or starts it again. */
        void renew();

        void cancel();
    }

    private final class Link implements Deadline {
        private final @Nullable T watched;
        private long due = Timers.NEVER;
        private Link earlier = this;
        private Link later = this;

        Link(@Nullable T watched) {
            this.watched = watched;
        }

        @Override
        public void renew() {
            cancel();
            due = clock.getAsLong() + timeoutMillis;
            earlier = ends.earlier;
            later = ends;
            earlier.later = this;
            ends.earlier = this;
        }

        @Override
        public void cancel() {
            earlier.later = later;
            later.earlier = earlier;
            earlier = this;
            later = this;
        }
    }

    /** Closes the ring, between the latest deadline and the earliest. It is never due. */
    private final Link ends = new Link(null);

    private final LongSupplier clock;
    private final long timeoutMillis;
    private final Consumer<T> onExpiry;

    Expiry(LongSupplier clock, Duration timeout, Consumer<T> onExpiry) {
        this.clock = clock;
        this.timeoutMillis = timeout.toMillis();
        this.onExpiry = onExpiry;
    }

    /** A deadline that does not run until it is renewed. */
    public Deadline watch(T watched) {
        return new Link(watched);
    }

    long nextDue() {
        return ends.later.due;
    }

    void fire(long now) {
        while (nextDue() <= now) {
            Link expired = ends.later;
            expired.cancel();
            onExpiry.accept(Objects.requireNonNull(expired.watched));
        }
    }
}
