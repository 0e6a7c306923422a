package dev.bobbin.client.model;

import java.util.Map;

/**
 * A queue in one partition. Its figures include the queues below it. Where it may not use the partition, its maximum is zero.
 *
 * @param applications those that hold or want something there, and the idle ones that would ask there by default
 */
public record QueueInfo(
        String path,
        boolean leaf,
        String state,
        int applications,
        int containers,
        long pendingContainers,
        int reservedContainers,
        Map<String, Long> used,
        Map<String, Long> pending,
        Map<String, Long> reserved,
        Map<String, Long> guarantee,
        Map<String, Long> maximum) {}
