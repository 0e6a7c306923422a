package dev.bobbin.hadoop.flow;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** Shares some heap among holders that send or receive. While it is full, one that makes no progress is evicted. */
final class HeapBudget<H> {
    /** Fewer bytes do not count as progress. */
    static final int PROGRESS = 64 << 10;

    /**
     * What a holder takes of the budget.
     *
     * @param bytes of heap
     * @param remaining how many of them have yet to pass through its socket
     */
    record Load(long bytes, long remaining) {
        static final Load NONE = new Load(0, 0);

        Load plus(Load other) {
            return new Load(bytes + other.bytes, remaining + other.remaining);
        }
    }

    /** {@code remaining} is the most that it has been since the last progress. */
    private record Usage(long bytes, long remaining, long lastProgress) {}

    private final long capacity;
    private final long stallTimeout;
    private final LongSupplier nanoTime;
    private final Predicate<H> evict;
    private final Map<H, Usage> stalestFirst = new LinkedHashMap<>();
    private long taken;

    /**
     * Makes an unused budget.
     *
     * @param stallTimeout how long a holder may go without progress
     * @param evict ends a holder, or returns false to excuse it for as long again
     */
    HeapBudget(long capacity, Duration stallTimeout, LongSupplier nanoTime, Predicate<H> evict) {
        this.capacity = capacity;
        this.stallTimeout = stallTimeout.toNanos();
        this.nanoTime = nanoTime;
        this.evict = evict;
    }

    synchronized boolean isFull() {
        return taken >= capacity;
    }

    synchronized List<H> holders() {
        return List.copyOf(stalestFirst.keySet());
    }

    /** Whether one more may enter. Its size does not count, or small holders would keep a large one out for ever. */
    synchronized boolean makeRoom() {
        while (isFull()) {
            Map.Entry<H, Usage> stalest = stalestFirst.entrySet().iterator().next();
            H holder = stalest.getKey();
            Usage usage = stalest.getValue();
            if (nanoTime.getAsLong() - usage.lastProgress() < stallTimeout) {
                return false;
            }
            release(holder);
            if (!evict.test(holder)) {
                hold(holder, new Load(usage.bytes(), usage.remaining()));
            }
        }
        return true;
    }

    /** Sets what a holder has now. */
    synchronized void hold(H holder, Load load) {
        Usage before = stalestFirst.get(holder);
        if (before != null && load.bytes() > 0 && before.remaining() - load.remaining() < PROGRESS) {
            stalestFirst.put(
                    holder,
                    new Usage(load.bytes(), Math.max(before.remaining(), load.remaining()), before.lastProgress()));
            taken += load.bytes() - before.bytes();
            return;
        }
        release(holder);
        if (load.bytes() > 0) {
            stalestFirst.put(holder, new Usage(load.bytes(), load.remaining(), nanoTime.getAsLong()));
            taken += load.bytes();
        }
    }

    synchronized void forget(Predicate<H> gone) {
        holders().stream().filter(gone).forEach(this::release);
    }

    private void release(H holder) {
        Usage usage = stalestFirst.remove(holder);
        taken -= usage == null ? 0 : usage.bytes();
    }
}
