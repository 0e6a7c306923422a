package dev.bobbin.client.job;

import java.util.concurrent.TimeUnit;

/** How long to wait between two looks: briefly while things happen, and up to a second once it has been quiet for long. */
final class PollInterval {
    private static final long SHORTEST_MILLIS = 25;
    private static final long LONGEST_MILLIS = 1000;
    private static final int SHARE_OF_QUIET = 10;

    private long lastEvent = System.nanoTime();

    void reset() {
        lastEvent = System.nanoTime();
    }

    long pauseMillis() {
        long quiet = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastEvent);
        return Math.max(SHORTEST_MILLIS, Math.min(LONGEST_MILLIS, quiet / SHARE_OF_QUIET));
    }
}
