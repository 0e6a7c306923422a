package dev.bobbin.cluster.report;

import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * What has happened in a queue and below it since the kernel was made, in all partitions.
 *
 * @param applications how many are in each state; those that ended count even when they are forgotten
 * @param users who have applications that have not ended
 * @param liveByAge how many of those applications are within each of {@link #AGE_BOUNDS} and not the one before, and then how many older
 */
public record QueueActivity(
        Map<ApplicationReport.State, Long> applications,
        int users,
        List<Integer> liveByAge,
        long granted,
        long released,
        long preempted) {
    /** In minutes. They are Hadoop's. */
    public static final List<Integer> AGE_BOUNDS = List.of(60, 300, 1440);

    public static final QueueActivity NONE =
            new QueueActivity(Map.of(), 0, Collections.nCopies(AGE_BOUNDS.size() + 1, 0), 0, 0, 0);

    public long count(ApplicationReport.State state) {
        return applications.getOrDefault(state, 0L);
    }

    public long submitted() {
        return applications.values().stream().mapToLong(count -> count).sum();
    }
}
