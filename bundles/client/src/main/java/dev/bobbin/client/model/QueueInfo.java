package dev.bobbin.client.model;

import java.util.Map;

/** A queue, in the default partition. Its figures include the queues below it. */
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
