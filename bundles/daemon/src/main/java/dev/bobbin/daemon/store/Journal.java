package dev.bobbin.daemon.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes records to a store from a thread of its own. All that comes during one commit goes into the next, where a later value
 * of a key replaces an earlier one. What could not be written is tried again until it can. Thread-safe.
 */
public final class Journal implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration LAST_COMMIT = Duration.ofSeconds(5);

    private final Store store;
    private final Codec codec;
    private final Thread writer = new Thread(this::write, "journal");
    private final Semaphore work = new Semaphore(0);
    private Batch next = new Batch();
    private Batch last = next;
    private volatile boolean isClosing;
    private volatile Optional<String> fault = Optional.empty();

    /** The outcome of a change that is on its way to the store. */
    public interface Receipt {
        /** Waits for the commit that carries it, and throws if that failed. */
        void await() throws IOException;

        /** Waits for that commit. A failed one has been logged, and the journal tries it again. */
        default void awaitOrDefer() {
            try {
                await();
            } catch (IOException e) {
                LOG.debug("A change is deferred: {}", e.getMessage());
            }
        }
    }

    private static final class Batch implements Receipt {
        final Map<String, Optional<Object>> changes = new LinkedHashMap<>();
        final CompletableFuture<Void> outcome = new CompletableFuture<>();

        /** Keys go to the store in the order of their last change. */
        void add(String key, Optional<Object> value) {
            changes.remove(key);
            changes.put(key, value);
        }

        @Override
        public void await() throws IOException {
            try {
                outcome.get();
            } catch (ExecutionException e) {
                throw new IOException(Objects.requireNonNull(e.getCause()).getMessage(), e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("The daemon is stopping");
            }
        }
    }

    /** The store stays the caller's to close. */
    public Journal(Store store, Codec codec) {
        this.store = store;
        this.codec = codec;
        writer.setDaemon(true);
        writer.start();
    }

    /** What has been committed under a prefix, by the rest of each key. */
    public <T> SortedMap<String, T> read(String prefix, Class<T> type) throws IOException {
        SortedMap<String, T> records = new TreeMap<>();
        for (Map.Entry<String, byte[]> entry : store.read(prefix).entrySet()) {
            try {
                records.put(entry.getKey().substring(prefix.length()), codec.decode(entry.getValue(), type));
            } catch (JsonProcessingException e) {
                // The parser's message would quote the entry, which may hold keys.
                throw Store.damaged(store.place(), "its entry " + entry.getKey() + " cannot be read");
            }
        }
        return records;
    }

    /** What has been committed under a key that begins no other. */
    public <T> Optional<T> find(String key, Class<T> type) throws IOException {
        return Optional.ofNullable(read(key, type).get(""));
    }

    /** Returns at once. The record must be immutable. */
    public Receipt put(String key, Object record) {
        return add(key, Optional.of(record));
    }

    public Receipt remove(String key) {
        return add(key, Optional.empty());
    }

    private synchronized Receipt add(String key, Optional<Object> value) {
        next.add(key, value);
        last = next;
        work.release();
        return last;
    }

    /** Waits for all changes so far. */
    public void flush() throws IOException {
        Batch latest;
        synchronized (this) {
            latest = last;
            if (latest == next && next.changes.isEmpty()) {
                return;
            }
            work.release();
        }
        latest.await();
    }

    /** Why the last commit failed, if it did; or else the store's {@link Store#shortage}. */
    public Optional<String> fault() {
        return fault.or(store::shortage);
    }

    private void write() {
        boolean isLast = false;
        while (!isLast) {
            try {
                if (work.tryAcquire(RETRY.toMillis(), TimeUnit.MILLISECONDS)) {
                    work.drainPermits();
                }
            } catch (InterruptedException e) {
                isClosing = true;
            }
            isLast = isClosing;
            commit(take());
        }
        synchronized (this) {
            // This batch is never taken, so later changes fail at once too.
            next.outcome.completeExceptionally(new IOException("The daemon is stopping"));
        }
    }

    private synchronized Batch take() {
        Batch taken = next;
        next = new Batch();
        return taken;
    }

    private void commit(Batch batch) {
        try {
            if (!batch.changes.isEmpty()) {
                store.commit(encode(batch));
                fault.ifPresent(earlier -> LOG.info("The store {} can be written again", store.place()));
                fault = Optional.empty();
            }
            batch.outcome.complete(null);
        } catch (IOException | RuntimeException e) {
            if (fault.isEmpty()) {
                LOG.error("Changes wait in memory until the store can be written. {}", e.getMessage());
            }
            fault = Optional.of(String.valueOf(e.getMessage()));
            putBack(batch);
            batch.outcome.completeExceptionally(e);
        }
    }

    private Map<String, Optional<byte[]>> encode(Batch batch) throws IOException {
        Map<String, Optional<byte[]>> encoded = new LinkedHashMap<>();
        for (Map.Entry<String, Optional<Object>> change : batch.changes.entrySet()) {
            Optional<Object> record = change.getValue();
            encoded.put(change.getKey(), record.isEmpty() ? Optional.empty() : Optional.of(codec.encode(record.get())));
        }
        return encoded;
    }

    private synchronized void putBack(Batch failed) {
        Map<String, Optional<Object>> later = new LinkedHashMap<>(next.changes);
        next.changes.clear();
        next.changes.putAll(failed.changes);
        later.forEach(next::add);
        last = next;
    }

    /** Commits what is left, for a moment. */
    @Override
    public void close() {
        isClosing = true;
        work.release();
        try {
            writer.join(LAST_COMMIT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
