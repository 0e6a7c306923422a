package dev.bobbin.client.model;

import java.util.List;
import java.util.Map;

/**
 * The cluster in figures, over all partitions.
 *
 * @param applications how many are in each state, like the nodes
 * @param troubledNodes how many of those that run report a fault, such as a device plugin that fails
 * @param samples oldest first
 */
public record OverviewInfo(
        long startedAt,
        Map<String, Long> total,
        Map<String, Long> used,
        Map<String, Long> pending,
        Map<String, Integer> applications,
        Map<String, Integer> nodes,
        int troubledNodes,
        List<Sample> samples) {
    /**
     * The cluster at one time.
     *
     * @param use the fraction of each resource that containers had
     * @param grantsPerSecond since the sample before
     */
    public record Sample(
            long at, Map<String, Double> use, int containers, long pendingContainers, double grantsPerSecond) {}
}
