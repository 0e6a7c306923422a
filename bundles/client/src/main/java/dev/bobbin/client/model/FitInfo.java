package dev.bobbin.client.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Whether all of a job's containers could run at once. Sizes are rounded as the scheduler would grant them, unless
 * the job would be refused.
 *
 * @param outcome {@code NOW}, {@code AFTER_WAITING} or {@code NEVER}
 * @param cause what stands in the way; empty if it fits now
 * @param queue where it would go, or what was asked for if no queue would take it
 * @param master null for an unmanaged one
 * @param total the master included
 */
public record FitInfo(
        String outcome,
        String cause,
        String user,
        String queue,
        @Nullable Map<String, Long> master,
        List<Group> groups,
        Map<String, Long> total) {
    /**
     * Some containers of one size.
     *
     * @param largestNow their count in the largest job of the same proportions that fits now
     */
    public record Group(Map<String, Long> size, int count, int largestNow) {}
}
