package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.ContainerId;

/** A request to signal a container's process. */
public record ContainerSignal(ContainerId container, Command command) {
    /** What the signal is meant to do. */
    public enum Command {
        OUTPUT_THREAD_DUMP,
        GRACEFUL_SHUTDOWN,
        FORCEFUL_SHUTDOWN
    }
}
