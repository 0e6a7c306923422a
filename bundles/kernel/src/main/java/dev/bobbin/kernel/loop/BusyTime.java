package dev.bobbin.kernel.loop;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** How much of each recent second a thread has worked. Times are nanoseconds since it started. Thread-safe. */
final class BusyTime {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final int SECONDS = 60;

    private final long[] worked = new long[SECONDS];
    private long newest;

    synchronized void record(long from, long to) {
        reach(to);
        for (long second = Math.max(from / SECOND, oldest()); second <= to / SECOND; second++) {
            worked[slot(second)] += Math.min(to, (second + 1) * SECOND) - Math.max(from, second * SECOND);
        }
    }

    /** Of the last minute, or of all the time so far if that is less. */
    synchronized double busyShare(long now) {
        reach(now);
        return Math.min(1, (double) Arrays.stream(worked).sum() / Math.max(1, now - oldest() * SECOND));
    }

    private void reach(long time) {
        while (newest < time / SECOND) {
            worked[slot(++newest)] = 0;
        }
    }

    private long oldest() {
        return Math.max(0, newest - SECONDS + 1);
    }

    private static int slot(long second) {
        return (int) (second % SECONDS);
    }
}
