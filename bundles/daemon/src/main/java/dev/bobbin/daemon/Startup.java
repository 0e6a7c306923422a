package dev.bobbin.daemon;

import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.slf4j.LoggerFactory;

/**
 * Starts a daemon out of reach of the interrupt that stands for SIGTERM. In the middle of a start, libraries turn an interrupt
 * into any kind of failure, or swallow it.
 */
public final class Startup {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** Returns the daemon, or throws and leaves nothing open. */
    @FunctionalInterface
    public interface Start<T> {
        T start() throws IOException;
    }

    private Startup() {}

    /**
     * Runs a start on a thread of its own, and waits for it.
     *
     * @throws InterruptedException once the start has run to its end, and what it started is closed
     */
    public static <T extends AutoCloseable> T run(Start<T> start) throws IOException, InterruptedException {
        return run(start, TIMEOUT);
    }

    static <T extends AutoCloseable> T run(Start<T> start, Duration timeout) throws IOException, InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        FutureTask<T> task = new FutureTask<>(start::start);
        Thread starter = new Thread(task, "start");
        starter.start();
        try {
            return task.get();
        } catch (InterruptedException stop) {
            undo(task, starter, timeout);
            throw stop;
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNull(e.getCause());
            if (cause instanceof IOException failure) {
                throw failure;
            }
            if (cause instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) cause;
        }
    }

    /** A start that outlasts the time-out waits for something, such as a server or a script, and is interrupted after all. */
    private static void undo(FutureTask<? extends AutoCloseable> task, Thread starter, Duration timeout) {
        try {
            starter.join(timeout.toMillis());
            starter.interrupt();
            starter.join(timeout.toMillis());
            if (task.isDone()) {
                task.get().close();
            }
        } catch (Exception e) {
            LoggerFactory.getLogger(Startup.class).debug("A start that was called off has failed", e);
        }
    }
}
