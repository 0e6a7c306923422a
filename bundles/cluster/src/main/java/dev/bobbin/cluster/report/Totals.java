package dev.bobbin.cluster.report;

import dev.bobbin.kernel.protocol.Grant;
import java.util.List;
import java.util.Optional;

/**
 * What has happened since the kernel was made.
 *
 * @param grantsByWait how many containers were granted within each of {@link #WAIT_BOUNDS} and not the one before, and then how many later
 * @param waitedMillis summed over them, each from when its ask began to wait
 */
public record Totals(
        List<Long> grantsByWait,
        long waitedMillis,
        long preemptions,
        Optional<Latest> granted,
        Optional<Latest> released,
        Optional<Latest> preempted) {
    /** The last container to which something happened. */
    public record Latest(Grant container, String queue) {}

    /** In milliseconds. */
    public static final List<Long> WAIT_BOUNDS = List.of(1L, 10L, 100L, 1000L, 10_000L, 60_000L, 600_000L, 3_600_000L);

    public long grants() {
        return grantsByWait.stream().mapToLong(count -> count).sum();
    }
}
