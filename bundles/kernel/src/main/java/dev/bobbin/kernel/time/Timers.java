package dev.bobbin.kernel.time;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Actions to run later. Whoever can set one again and again cancels the one before, or they would pile up. */
public final class Timers {
    public static final long NEVER = Long.MAX_VALUE;

    /** An action that is yet to run. */
    public interface Timer {
        Timer NONE = () -> {};

        /** It is harmless once the action has run. */
        void cancel();
    }

    private record Entry(long due, long sequence, boolean isRoutine, Runnable action) {}

    private final NavigableSet<Entry> timers =
            new TreeSet<>(Comparator.comparingLong(Entry::due).thenComparingLong(Entry::sequence));
    private final List<Expiry<?>> expiries = new ArrayList<>();
    private final LongSupplier clock;
    private long sequence;

    public Timers(LongSupplier clock) {
        this.clock = clock;
    }

    public long now() {
        return clock.getAsLong();
    }

    public Timer at(long due, Runnable action) {
        return add(new Entry(due, sequence++, false, action));
    }

    /** As {@link #at}, for a periodic look that nothing in particular is waiting for. A simulation may let it run late. */
    public Timer routine(long due, Runnable action) {
        return add(new Entry(due, sequence++, true, action));
    }

    private Timer add(Entry entry) {
        timers.add(entry);
        return () -> timers.remove(entry);
    }

    /** Starts watching for things that go unheard for a fixed time. */
    public <T> Expiry<T> expiry(Duration timeout, Consumer<T> onExpiry) {
        Expiry<T> expiry = new Expiry<>(clock, timeout, onExpiry);
        expiries.add(expiry);
        return expiry;
    }

    /** Runs all that is due. */
    public void fire() {
        long now = now();
        for (Expiry<?> expiry : expiries) {
            expiry.fire(now);
        }
        while (!timers.isEmpty() && timers.first().due <= now) {
            Objects.requireNonNull(timers.pollFirst()).action.run();
        }
    }

    public long nextDue() {
        return orExpiry(timers.isEmpty() ? NEVER : timers.first().due);
    }

    /** As {@link #nextDue}, without the {@link #routine} ones. */
    public long nextDeadline() {
        for (Entry entry : timers) {
            if (!entry.isRoutine) {
                return orExpiry(entry.due);
            }
        }
        return orExpiry(NEVER);
    }

    private long orExpiry(long timer) {
        long due = timer;
        for (Expiry<?> expiry : expiries) {
            due = Math.min(due, expiry.nextDue());
        }
        return due;
    }
}
