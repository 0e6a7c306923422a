package dev.bobbin.client.model;

import java.util.List;

/**
 * The policies in force.
 *
 * @param admission in their order
 * @param queuePlan the scheduler whose file the queues come from
 * @param failures the latest policies that the kernel dropped, oldest first; then the last failure of each admission policy, which stays
 * @param stuckThreads those that were given up inside a plugin, and still run
 */
public record PolicyInfo(
        String scheduler,
        String calculator,
        String placement,
        String ranker,
        List<String> admission,
        String queuePlan,
        List<Failure> failures,
        int stuckThreads) {
    /** A policy that has failed, why and when. */
    public record Failure(String kind, String name, String cause, long at) {}
}
