package dev.bobbin.daemon;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.LoggerFactory;

/** What a daemon has started, to be stopped in reverse order. */
public final class Components implements AutoCloseable {
    private final Deque<AutoCloseable> started = new ArrayDeque<>();

    /** Starts something from parts. */
    @FunctionalInterface
    public interface Assembly<T> {
        T assemble(Components parts) throws IOException;
    }

    /** Runs an assembly. If it fails, what it had started is stopped. */
    public static <T> T assemble(Assembly<T> assembly) throws IOException {
        Components parts = new Components();
        try {
            return assembly.assemble(parts);
        } catch (IOException | RuntimeException | Error e) {
            parts.close();
            throw e;
        }
    }

    public synchronized <T extends AutoCloseable> T add(T part) {
        started.push(part);
        return part;
    }

    /** Goes through with it even on a thread that was interrupted, and when a part fails. */
    @Override
    public synchronized void close() {
        boolean wasInterrupted = Thread.interrupted();
        while (!started.isEmpty()) {
            try {
                started.pop().close();
            } catch (Exception e) {
                LoggerFactory.getLogger(Components.class).warn("A part did not stop cleanly", e);
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
