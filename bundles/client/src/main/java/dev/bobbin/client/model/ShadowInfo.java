package dev.bobbin.client.model;

import java.util.List;

/**
 * How a candidate's decisions have differed from those of the policies in force. Counts are of containers, summed over
 * the snapshots.
 *
 * @param failure why it has stopped by itself; otherwise empty
 * @param workMillis the time that the comparisons took
 * @param otherWork those that went to another application or ask, or that only one side granted
 * @param otherNode those that both granted, on different nodes
 */
public record ShadowInfo(
        String kind,
        String name,
        String origin,
        long startedAt,
        boolean running,
        String failure,
        long workMillis,
        int snapshots,
        long otherWork,
        long otherNode,
        List<Queue> queues) {
    /** What each side did for the applications that are now in one queue. */
    public record Queue(
            String path,
            long grantedInForce,
            long grantedByCandidate,
            long preemptedInForce,
            long preemptedByCandidate) {}
}
