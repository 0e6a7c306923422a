package dev.bobbin.node.localise;

import dev.bobbin.node.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** One container's hold on its files, which keeps them in the cache. For that container's thread alone. */
public final class ResourceLease implements AutoCloseable {
    /** A hold on one file. It is a hit if another container had asked for the file before. */
    record Hold(CompletableFuture<LocalCopy> copy, boolean hit, Runnable release) {}

    private final long started = System.nanoTime();
    private final Map<String, Hold> holds;
    private final CompletableFuture<Void> settled = new CompletableFuture<>();

    @SuppressWarnings("FutureReturnValueIgnored") // Failures are read from the holds.
    ResourceLease(Map<String, Hold> holds) {
        this.holds = holds;
        AtomicInteger missing = new AtomicInteger(holds.size());
        for (Hold hold : holds.values()) {
            hold.copy().whenComplete((copy, failure) -> {
                if (failure != null || missing.decrementAndGet() == 0) {
                    settled.complete(null);
                }
            });
        }
        if (holds.isEmpty()) {
            settled.complete(null);
        }
    }

    /** Completes, always normally, when every file has arrived or one has failed. */
    public CompletableFuture<Void> settled() {
        return settled;
    }

    /**
     * The outcome, once {@link #settled}.
     *
     * @throws IOException that names the file which failed
     */
    public LocalisedFiles files() throws IOException {
        try {
            holds.values().forEach(hold -> hold.copy().getNow(null));
        } catch (CompletionException e) {
            throw new IOException(FileTrees.explain(Objects.requireNonNullElse(e.getCause(), e)), e);
        }
        Map<String, Path> paths = new TreeMap<>();
        holds.forEach((name, hold) -> paths.put(name, hold.copy().join().path()));
        LongSummaryStatistics fetched = sizes(false);
        LongSummaryStatistics found = sizes(true);
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started);
        return new LocalisedFiles(
                paths,
                fetched.getSum() + "," + found.getSum() + "," + fetched.getCount() + "," + found.getCount() + ","
                        + millis);
    }

    private LongSummaryStatistics sizes(boolean hit) {
        return holds.values().stream()
                .filter(hold -> hold.hit() == hit)
                .mapToLong(hold -> hold.copy().join().bytes())
                .summaryStatistics();
    }

    @Override
    public void close() {
        holds.values().forEach(hold -> hold.release().run());
    }
}
