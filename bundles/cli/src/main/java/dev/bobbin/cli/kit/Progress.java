package dev.bobbin.cli.kit;

import dev.bobbin.client.ProgressMeter;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Says every few seconds how far some work has come, and nothing if it is quick. Thread-safe. */
public final class Progress implements ProgressMeter, AutoCloseable {
    private static final long PAUSE_MILLIS = 3000;

    private final AtomicLong done = new AtomicLong();
    private volatile String whole = "";
    private final Timer timer = new Timer("progress", true);

    /** It is silent until the work {@link #begin}s. */
    public Progress(Consumer<String> reader) {
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        if (!whole.isEmpty()) {
                            reader.accept(done + " of " + whole);
                        }
                    }
                },
                PAUSE_MILLIS,
                PAUSE_MILLIS);
    }

    @Override
    public void begin(long total, String what) {
        done.set(0);
        whole = total + " " + what;
    }

    @Override
    public void count() {
        done.incrementAndGet();
    }

    @Override
    public void close() {
        timer.cancel();
    }
}
