package dev.bobbin.kernel.policy;

import java.util.Optional;

/** A {@link Snapshot} in the making. */
@FunctionalInterface
public interface SnapshotBuilder {
    /** Copies one more slice, on the kernel's thread, and returns the snapshot once it is whole. */
    Optional<Snapshot> proceed();
}
