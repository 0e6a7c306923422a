package dev.bobbin.timeline;

import dev.bobbin.daemon.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends entities in order and in batches from a thread of its own, and keeps a bounded backlog while the server is away. */
final class Outbox implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
    private static final int BATCH = 200;
    private static final int MOST_REFUSALS = 3;
    private static final int LONGEST_PAUSE_FACTOR = 16;
    private static final Duration DRAIN = Duration.ofSeconds(2);
    private static final Duration QUIET = Duration.ofMinutes(1);

    /** Wakes the sender for the last time. */
    private static final Item END = new Item(List::of, 0);

    private final Destination server;
    private final long capacity;
    private final Duration firstPause;
    private final BlockingQueue<Item> queue = new LinkedBlockingQueue<>();
    private final AtomicLong held = new AtomicLong();
    private final AtomicLong dropped = new AtomicLong();
    private final Thread sender = Threads.named("timeline").newThread(this::run);
    private volatile boolean isFailing;
    private long nextWarning = System.nanoTime();

    interface Destination {
        void send(List<Entity> entities) throws IOException, InterruptedException;
    }

    /** The server is there, and the same batch may never pass. */
    static final class BatchRefusedException extends IOException {
        private static final long serialVersionUID = 1;

        BatchRefusedException(String message) {
            super(message);
        }
    }

    enum Rank {
        ESSENTIAL,
        /** Is dropped once the backlog is half full. */
        DETAIL
    }

    private record Item(Supplier<List<Entity>> entities, int bytes) {}

    Outbox(Destination server, long capacity, Duration firstPause) {
        this.server = server;
        this.capacity = capacity;
        this.firstPause = firstPause;
        sender.start();
    }

    /**
     * Never waits. One thread calls it.
     *
     * @param bytes about how much memory the supplier holds
     */
    void add(Supplier<Entity> entity, int bytes, Rank rank) {
        if (held.get() + bytes > (rank == Rank.ESSENTIAL ? capacity : capacity / 2)) {
            dropped.incrementAndGet();
            return;
        }
        held.addAndGet(bytes);
        queue.add(new Item(() -> List.of(entity.get()), bytes));
    }

    private void run() {
        List<Item> batch = new ArrayList<>();
        try {
            while (!batch.contains(END)) {
                batch.clear();
                batch.add(queue.take());
                queue.drainTo(batch, BATCH - 1);
                List<Entity> entities = batch.stream()
                        .flatMap(item -> item.entities().get().stream())
                        .toList();
                if (!entities.isEmpty()) {
                    deliver(entities);
                }
                held.addAndGet(-batch.stream().mapToLong(Item::bytes).sum());
            }
        } catch (InterruptedException e) {
            dropped.addAndGet(Stream.concat(batch.stream(), queue.stream())
                    .filter(item -> !item.equals(END))
                    .count());
        }
        warnOfDropped();
    }

    private void deliver(List<Entity> entities) throws InterruptedException {
        int refusals = 0;
        for (int factor = 1; ; factor = Math.min(2 * factor, LONGEST_PAUSE_FACTOR)) {
            if (System.nanoTime() - nextWarning >= 0) {
                warnOfDropped();
            }
            try {
                server.send(entities);
                if (isFailing) {
                    LOG.info("{} takes events again", server);
                    isFailing = false;
                }
                return;
            } catch (IOException | RuntimeException e) {
                if (!isFailing) {
                    LOG.warn("{} takes no events, which wait for it: {}", server, e.toString());
                    isFailing = true;
                }
                if (e instanceof BatchRefusedException && ++refusals == MOST_REFUSALS) {
                    dropped.addAndGet(entities.size());
                    return;
                }
            }
            Thread.sleep(firstPause.toMillis() * factor);
        }
    }

    private void warnOfDropped() {
        long count = dropped.getAndSet(0);
        if (count > 0) {
            LOG.warn("{} has missed {} events, which are dropped", server, count);
            nextWarning = System.nanoTime() + QUIET.toNanos();
        }
    }

    /** Gives a server that answers a moment to take the rest. A failover must not wait for one that does not. */
    @Override
    public void close() {
        queue.add(END);
        try {
            if (!isFailing) {
                sender.join(DRAIN.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        sender.interrupt();
    }
}
