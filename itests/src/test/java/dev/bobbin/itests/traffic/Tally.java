package dev.bobbin.itests.traffic;

import java.time.Duration;

/** Counts what the traffic gets. Thread-safe. */
public final class Tally {
    private long began = System.nanoTime();
    private long lastGrant = began;
    private long longestGap;
    private long grants;
    private long heartbeats;
    private long lateHeartbeats;

    /**
     * What happened in a span of time.
     *
     * @param longestGap in which no master got a grant
     * @param lateHeartbeats those that were answered after their node's next was due
     */
    public record Span(Duration length, long grants, Duration longestGap, long heartbeats, long lateHeartbeats) {}

    synchronized void granted(int containers) {
        if (containers > 0) {
            long now = System.nanoTime();
            longestGap = Math.max(longestGap, now - lastGrant);
            lastGrant = now;
            grants += containers;
        }
    }

    synchronized void heartbeat(boolean isLate) {
        heartbeats++;
        lateHeartbeats += isLate ? 1 : 0;
    }

    /** Ends a span, and begins the next. */
    public synchronized Span cut() {
        long now = System.nanoTime();
        Span span = new Span(
                Duration.ofNanos(now - began),
                grants,
                Duration.ofNanos(Math.max(longestGap, now - lastGrant)),
                heartbeats,
                lateHeartbeats);
        began = now;
        lastGrant = now;
        longestGap = 0;
        grants = 0;
        heartbeats = 0;
        lateHeartbeats = 0;
        return span;
    }
}
