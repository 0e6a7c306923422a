package dev.bobbin.kernel;

import java.time.Duration;

/** How often nodes report: every {@code least} in a small cluster, and as seldom as {@code most} in a large one. */
public record HeartbeatInterval(Duration least, Duration most) {
    /** The interval is a second for each so many nodes, which bounds the heartbeats in a second. */
    private static final int NODES_PER_SECOND = 10_000;

    public Duration at(int nodes) {
        long millis = 1000L * (nodes <= NODES_PER_SECOND ? 0 : 1 + (nodes - 1) / NODES_PER_SECOND);
        return millis <= least.toMillis() ? least : Duration.ofMillis(Math.min(millis, most.toMillis()));
    }
}
