package dev.bobbin.daemon;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A costly answer that all callers share. It is kept for twenty times as long as it took, so that no number of them can make it a burden. Thread-safe. */
public final class CachedAnswer<T> {
    private static final int REST = 20;
    private static final long LONGEST_NANOS = Duration.ofSeconds(10).toNanos();

    private final Supplier<T> source;
    private @Nullable T answer;
    private long staleAt;

    public CachedAnswer(Supplier<T> source) {
        this.source = source;
    }

    public synchronized T get() {
        long start = System.nanoTime();
        if (answer == null || start - staleAt >= 0) {
            answer = source.get();
            long end = System.nanoTime();
            staleAt = end + Math.min(LONGEST_NANOS, REST * (end - start));
        }
        return answer;
    }
}
