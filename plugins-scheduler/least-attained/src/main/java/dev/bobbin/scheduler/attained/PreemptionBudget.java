package dev.bobbin.scheduler.attained;

import dev.bobbin.api.view.PartitionView;
import java.time.Duration;
import java.util.Map;

/**
 * How much of each partition may still be preempted. What is spent comes back evenly over a window. The policy's state keeps the
 * time at which all of it will be back, so a refresh does not fill it up.
 *
 * @param part of a partition, for each window
 */
record PreemptionBudget(double part, Map<String, String> state) {
    static final Duration WINDOW = Duration.ofMinutes(10);

    /** It may be negative, since a claim is not cut in two to fit. */
    double left(PartitionView partition) {
        return part * (1 - (double) (fullAt(partition) - partition.now()) / WINDOW.toMillis());
    }

    /** A negative share is given back. */
    void spend(PartitionView partition, double share) {
        state.put(key(partition), Long.toString(fullAt(partition) + Math.round(share / part * WINDOW.toMillis())));
    }

    private long fullAt(PartitionView partition) {
        return Math.max(partition.now(), Long.parseLong(state.getOrDefault(key(partition), "0")));
    }

    private static String key(PartitionView partition) {
        return "budget " + partition.name();
    }
}
