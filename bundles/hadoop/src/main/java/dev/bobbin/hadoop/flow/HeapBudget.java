package dev.bobbin.hadoop.flow;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** Shares some heap among holders that send or receive. While it is full, one that makes no headway is evicted. */
final class HeapBudget<H> {
    /** Fewer bytes are a trickle, and no headway. */
    static final int HEADWAY = 64 << 10;

    /**
     * What a holder has in the room.
     *
     * @param bytes of heap
     * @param toGo how many of them have yet to pass through its socket
     */
    record Load(long bytes, long toGo) {
        static final Load NONE = new Load(0, 0);

        Load plus(Load other) {
            return new Load(bytes + other.bytes, toGo + other.toGo);
        }
    }

    /** {@code toGo} is the most that it has been since the last headway. */
    private record Stay(long bytes, long toGo, long lastHeadway) {}

    private final long capacity;
    private final long patience;
    private final LongSupplier nanoTime;
    private final Predicate<H> evict;
    private final Map<H, Stay> stalestFirst = new LinkedHashMap<>();
    private long taken;

    /**
     * Makes an empty room.
     *
     * @param patience how long a holder may go without headway
     * @param evict ends a holder, or returns false to excuse it for as long again
     */
    HeapBudget(long capacity, Duration patience, LongSupplier nanoTime, Predicate<H> evict) {
        this.capacity = capacity;
        this.patience = patience.toNanos();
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
            Map.Entry<H, Stay> stalest = stalestFirst.entrySet().iterator().next();
            H holder = stalest.getKey();
            Stay stay = stalest.getValue();
            if (nanoTime.getAsLong() - stay.lastHeadway() < patience) {
                return false;
            }
            leave(holder);
            if (!evict.test(holder)) {
                hold(holder, new Load(stay.bytes(), stay.toGo()));
            }
        }
        return true;
    }

    /** Sets what a holder has now. */
    synchronized void hold(H holder, Load load) {
        Stay before = stalestFirst.get(holder);
        if (before != null && load.bytes() > 0 && before.toGo() - load.toGo() < HEADWAY) {
            stalestFirst.put(
                    holder, new Stay(load.bytes(), Math.max(before.toGo(), load.toGo()), before.lastHeadway()));
            taken += load.bytes() - before.bytes();
            return;
        }
        leave(holder);
        if (load.bytes() > 0) {
            stalestFirst.put(holder, new Stay(load.bytes(), load.toGo(), nanoTime.getAsLong()));
            taken += load.bytes();
        }
    }

    synchronized void forget(Predicate<H> gone) {
        holders().stream().filter(gone).forEach(this::leave);
    }

    private void leave(H holder) {
        Stay stay = stalestFirst.remove(holder);
        taken -= stay == null ? 0 : stay.bytes();
    }
}
