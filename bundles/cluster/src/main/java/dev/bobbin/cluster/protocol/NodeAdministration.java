package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.KernelException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Serves the administrators of nodes. */
public interface NodeAdministration {
    /** The registered nodes, and those that are expected back after a restart. */
    List<NodeId> members();

    /** Those members whose decommissioning has begun. */
    List<NodeId> draining();

    boolean isDraining(NodeId node);

    /**
     * Gives a node no more containers, and removes it once those that it has have ended, or else with its first heartbeat after the time-out. Saying it again
     * sets another time-out, counted from now. A node that is no member is ignored.
     *
     * @param timeout empty to wait for as long as it takes
     * @param awaitsApplications whether it also waits for the applications that have used it, which may have shuffle data there
     */
    void drain(NodeId node, Optional<Duration> timeout, boolean awaitsApplications);

    /** Removes a node now, and ends its containers. One that is no member is ignored. */
    void decommission(NodeId node);

    /** Calls off a {@link #drain}, if there is one. */
    void recommission(NodeId node);

    /**
     * Replaces the amounts that a node offers, until it registers with other memory or vcores than it has reported so far.
     *
     * @param size in which a custom type that is zero keeps the node's own amount
     * @param overcommit how long its containers may exceed the size before the newest are preempted; empty for ever
     * @throws KernelException if the node is not registered, or an amount is negative
     */
    void resize(NodeId node, Resources size, Optional<Duration> overcommit);
}
