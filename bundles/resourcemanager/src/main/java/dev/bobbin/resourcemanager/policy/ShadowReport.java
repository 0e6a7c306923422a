package dev.bobbin.resourcemanager.policy;

import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * How a candidate's decisions have differed from those of the policies in force, summed over snapshots.
 *
 * @param startedAt epoch milliseconds
 * @param work the time that the comparisons took
 * @param failure why it has stopped by itself, if it has
 */
public record ShadowReport(
        Subject candidate,
        long startedAt,
        boolean isRunning,
        Duration work,
        Difference difference,
        Optional<String> failure) {

    /**
     * The outcome of running snapshots under both.
     *
     * @param otherWork the containers that one granted and the other did not, counted on the side that has more
     * @param otherNode the containers that both granted, but on different nodes
     * @param queues by the path that an application has under the policies in force
     */
    public record Difference(int snapshots, long otherWork, long otherNode, SortedMap<String, Counts> queues) {
        public static final Difference NONE = new Difference(0, 0, 0, Collections.emptySortedMap());

        public Difference plus(Difference other) {
            SortedMap<String, Counts> sums = new TreeMap<>(queues);
            other.queues.forEach((queue, counts) -> sums.merge(queue, counts, Counts::plus));
            return new Difference(
                    snapshots + other.snapshots,
                    otherWork + other.otherWork,
                    otherNode + other.otherNode,
                    Collections.unmodifiableSortedMap(sums));
        }
    }

    /** Numbers of containers. */
    public record Counts(
            long grantedInForce, long grantedByCandidate, long preemptedInForce, long preemptedByCandidate) {
        public Counts plus(Counts other) {
            return new Counts(
                    grantedInForce + other.grantedInForce,
                    grantedByCandidate + other.grantedByCandidate,
                    preemptedInForce + other.preemptedInForce,
                    preemptedByCandidate + other.preemptedByCandidate);
        }
    }
}
