package dev.bobbin.node.port;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import java.time.Duration;
import java.util.List;

/** The ResourceManager's answer to a node. */
public sealed interface HeartbeatResponse {
    /**
     * Carry on.
     *
     * @param pause until the next heartbeat
     * @param forget containers whose end need not be reported again
     */
    record Proceed(
            Duration pause,
            List<ContainerId> kill,
            List<ContainerId> forget,
            List<ApplicationId> finished,
            List<Signalling> signals)
            implements HeartbeatResponse {
        public static final Proceed AT_ONCE = new Proceed(Duration.ZERO, List.of(), List.of(), List.of(), List.of());
    }

    /** Register again: the ResourceManager does not know this node. */
    record Resync() implements HeartbeatResponse {}

    /** Stop for good: the ResourceManager will not have this node. The cause is for the operator. */
    record Shutdown(String cause) implements HeartbeatResponse {}

    /** In the place of an answer: the node has given up on reaching the ResourceManager. */
    record Unreachable(String cause) implements HeartbeatResponse {}

    /** A signal to pass on. */
    record Signalling(ContainerId container, Signal signal) {}
}
