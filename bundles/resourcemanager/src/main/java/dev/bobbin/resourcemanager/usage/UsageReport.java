package dev.bobbin.resourcemanager.usage;

import dev.bobbin.api.cluster.ApplicationId;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The answer to a {@link UsageQuery}.
 *
 * @param completeSince when the record began, or else the end of the last day of which something has been dropped
 * @param isRestricted whether it has only what access lists let the requester see
 * @param lines by day, and within a day the greatest use of memory first
 */
public record UsageReport(long completeSince, boolean isRestricted, List<Line> lines) {
    /** What a line is about. The parts that the query does not group by are empty. */
    public record Group(
            Optional<LocalDate> day,
            Optional<String> user,
            Optional<String> queue,
            Optional<ApplicationId> application) {}

    /**
     * Amounts are resource-seconds by the name of their type. {@link ResourceType#GPU} includes shared GPUs.
     *
     * @param applications how many have held anything
     */
    public record Line(Group group, long applications, Map<String, Long> seconds, Map<String, Long> preemptedSeconds) {}
}
