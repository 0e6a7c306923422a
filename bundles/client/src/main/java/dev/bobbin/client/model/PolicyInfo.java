package dev.bobbin.client.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The policies in force.
 *
 * @param admission in their order
 * @param queuePlan the scheduler whose file the queues come from
 * @param failures the latest policies that the kernel dropped, oldest first; then the last failure of each admission policy, which stays
 * @param stuckThreads those that were given up inside a plugin, and still run
 * @param versions like {@code probation}, null from a ResourceManager of an earlier version
 */
public record PolicyInfo(
        String scheduler,
        String calculator,
        String placement,
        String ranker,
        List<String> admission,
        String queuePlan,
        List<Failure> failures,
        int stuckThreads,
        @Nullable Versions versions,
        @Nullable ProbationInfo probation) {
    /**
     * Each policy as {@code NAME@VERSION}, which a swap takes. The fallback has no version, and admission is a list between commas, or {@code none}.
     *
     * @param inForce by kind
     * @param queuePlan the scheduler whose queues are in force
     * @param rollbacks where a rollback leads, for each kind that has one
     * @param revision changes with any of these, and with the queues. A change that is given an earlier one is refused
     */
    public record Versions(
            Map<String, String> inForce, String queuePlan, Map<String, String> rollbacks, String revision) {}

    /**
     * A policy that has failed, why and when.
     *
     * @param version null if the history does not tell
     * @param successor the {@code NAME@VERSION} that took over; null if none did, or the history does not tell
     */
    public record Failure(
            String kind,
            String name,
            String cause,
            long at,
            @Nullable String version,
            @Nullable String successor) {}
}
