package dev.bobbin.simulator.workload;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An application.
 *
 * @param id what its trace calls it. Policies do not see this
 * @param submitMillis on its trace's clock
 * @param master its size; empty for an unmanaged one
 */
public record WorkloadJob(String id, Header header, long submitMillis, Map<String, Long> master, List<Task> tasks) {
    /** What it says of itself when it is submitted. */
    public record Header(String user, String queue, String name, Set<String> tags) {
        static final String UNNAMED = "simulated";

        public static Header of(String user, String queue) {
            return new Header(user, queue, UNNAMED, Set.of());
        }
    }

    /** How long it takes if it never waits. */
    public long idealMillis() {
        return tasks.stream().collect(Collectors.toMap(Task::stage, Task::millis, Math::max)).values().stream()
                .mapToLong(millis -> millis)
                .sum();
    }
}
