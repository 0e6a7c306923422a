package dev.bobbin.daemon;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a look at something at intervals, on a thread of its own. */
public final class Poller implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);

    private final ScheduledExecutorService timer;
    private final Future<?> looks;

    /** Looks every second. */
    public Poller(String name, Runnable look) {
        this(name, Duration.ofSeconds(1), look);
    }

    public Poller(String name, Duration interval, Runnable look) {
        timer = Executors.newSingleThreadScheduledExecutor(work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        });
        looks = timer.scheduleWithFixedDelay(
                () -> take(name, look), interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static void take(String name, Runnable look) {
        try {
            look.run();
        } catch (RuntimeException e) {
            LOG.warn("The {} failed, and will look again", name, e);
        }
    }

    @Override
    public void close() {
        looks.cancel(false);
        timer.shutdown();
    }
}
