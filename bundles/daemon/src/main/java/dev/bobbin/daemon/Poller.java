package dev.bobbin.daemon;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Repeats a task, by default every second, on a thread of its own. */
public final class Poller implements AutoCloseable {
    private final ScheduledExecutorService timer;

    public Poller(String name, Runnable task) {
        this(name, Duration.ofSeconds(1), task);
    }

    public Poller(String name, Duration interval, Runnable task) {
        timer = Executors.newSingleThreadScheduledExecutor(Threads.named(name));
        Threads.repeat(timer, interval, task);
    }

    @Override
    public void close() {
        timer.shutdown();
    }
}
