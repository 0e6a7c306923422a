package dev.bobbin.client.model;

import java.util.List;
import java.util.Map;

/**
 * Who has used how much.
 *
 * @param since the first day, as {@code 2030-01-31}. Days are in UTC
 * @param until the last day
 * @param completeSince use before this time is missing, since the record began then or has dropped it
 * @param restricted whether it has only what access lists let the caller see
 * @param lines by day, and within a day the greatest use of memory first
 */
public record UsageInfo(String since, String until, long completeSince, boolean restricted, List<UsageLine> lines) {
    /**
     * The use of one group. Of the first four, those that it was not grouped by are empty.
     *
     * @param applications how many have held anything
     * @param seconds resource-seconds by type. Shared GPUs count toward {@code yarn.io/gpu}
     * @param preemptedSeconds what the containers that were preempted had held
     */
    public record UsageLine(
            String day,
            String user,
            String queue,
            String application,
            long applications,
            Map<String, Long> seconds,
            Map<String, Long> preemptedSeconds) {}
}
