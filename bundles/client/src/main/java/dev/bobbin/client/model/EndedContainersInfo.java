package dev.bobbin.client.model;

import java.util.List;
import java.util.Map;

/**
 * What is remembered of an application's containers that have ended.
 *
 * @param containers the first and the latest failures, then the latest that were preempted or lost, then the latest of the rest
 * @param counts by outcome, of those that are no longer listed too
 * @param partial whether some may be missing from the counts, since the application has outlasted a ResourceManager
 */
public record EndedContainersInfo(List<Ended> containers, Map<String, Long> counts, boolean partial) {
    /**
     * One container. If it ended while no ResourceManager was there, its size and {@code grantedAt} are zero.
     *
     * @param outcome {@code SUCCEEDED}, {@code FAILED}, {@code PREEMPTED}, {@code LOST} or {@code STOPPED}
     * @param exitStatus the process's exit code, or one of YARN's, which are negative
     * @param preemptedFor the application that needed its room, or empty
     */
    public record Ended(
            String id,
            String node,
            Map<String, Long> size,
            boolean master,
            long grantedAt,
            long endedAt,
            String outcome,
            int exitStatus,
            String cause,
            String preemptedFor) {}
}
