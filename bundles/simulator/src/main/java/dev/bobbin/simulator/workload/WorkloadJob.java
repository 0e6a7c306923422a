package dev.bobbin.simulator.workload;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * An application.
 *
 * @param submitMillis from the start of the run
 * @param master its size; empty for an unmanaged one
 */
public record WorkloadJob(String user, String queue, long submitMillis, Map<String, Long> master, List<Task> tasks) {
    /** How long it takes if it never waits. */
    public long idealMillis() {
        return tasks.stream().collect(Collectors.toMap(Task::stage, Task::millis, Math::max)).values().stream()
                .mapToLong(millis -> millis)
                .sum();
    }
}
