package dev.bobbin.client.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An application.
 *
 * @param state YARN's, which tells of its master
 * @param progress from 0 to 1
 * @param status {@code WAITING}, {@code RUNNING}, {@code SUCCEEDED}, {@code FAILED}, {@code KILLED} or {@code ENDED}; null from a
 *     ResourceManager of an earlier version
 * @param withheld whether the caller may not view it. Its progress, containers, resources and diagnostics then say nothing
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
        String diagnostics,
        @Nullable String status,
        boolean withheld) {}
