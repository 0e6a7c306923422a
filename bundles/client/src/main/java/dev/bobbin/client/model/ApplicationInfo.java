package dev.bobbin.client.model;

import java.util.Map;

/**
 * An application.
 *
 * @param progress from 0 to 1
 */
public record ApplicationInfo(
        String id,
        String name,
        String user,
        String queue,
        String type,
        String state,
        String finalStatus,
        double progress,
        int containers,
        Map<String, Long> used,
        Map<String, Long> pending,
        long submittedAt,
        long finishedAt,
        String diagnostics) {}
