package dev.bobbin.client.model;

import java.util.List;

/**
 * The policies in force.
 *
 * @param queuePlan the scheduler whose file the queues come from
 * @param failures the latest policies that the kernel dropped, oldest first
 * @param stuckThreads those that were given up inside a plugin, and still run
 */
public record PolicyInfo(
        String scheduler,
        String calculator,
        String placement,
        String ranker,
        String queuePlan,
        List<Failure> failures,
        int stuckThreads) {
    /** A policy that the kernel dropped, why and when. */
    public record Failure(String kind, String name, String cause, long at) {}
}
