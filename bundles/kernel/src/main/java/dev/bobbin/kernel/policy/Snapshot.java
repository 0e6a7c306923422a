package dev.bobbin.kernel.policy;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * The nodes, queues, applications, asks and containers of a cluster. It is immutable, and refers to no policy. Each node
 * and each application is as it was at one instant, but not all at the same.
 */
public interface Snapshot {
    /** A snapshot in the making. */
    @FunctionalInterface
    interface Builder {
        /** Copies one more slice, on the kernel's thread, and returns the snapshot once it is whole. */
        Optional<Snapshot> proceed();
    }

    /** Copies all slices at once. */
    static Snapshot from(Snapshot.Builder builder) {
        return Stream.generate(builder::proceed)
                .filter(Optional::isPresent)
                .findFirst()
                .orElseThrow()
                .orElseThrow();
    }

    /** Builds a private copy of the cluster. This takes time in proportion to its containers. */
    Rehearsal rehearse();

    /** The same with the queues and the policies' states, and no node or application. */
    Rehearsal rehearseVacant();
}
