package dev.bobbin.kernel.protocol;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A queue and its descendants.
 *
 * @param entitlement nothing in a partition that it may not use
 * @param applications the live ones, here and below, in all partitions
 */
public record QueueReport(
        String path,
        boolean isLeaf,
        State state,
        Set<String> partitions,
        String defaultPartition,
        Resources partitionTotal,
        Entitlement entitlement,
        Usage usage,
        int applications,
        List<QueueReport> children) {
    /** Whether a queue takes new applications. */
    public enum State {
        RUNNING,
        STOPPED,
        /** The plan in force does not know it; it goes when its applications have ended. */
        DRAINING
    }

    public QueueKey key() {
        return new QueueKey(path, state == State.DRAINING);
    }

    /** This queue and all below it, in tree order. */
    public Stream<QueueReport> flatten() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(QueueReport::flatten));
    }
}
