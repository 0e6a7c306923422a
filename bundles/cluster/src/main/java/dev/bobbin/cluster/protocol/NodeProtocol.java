package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Serves NodeManagers. The caller filters out repeated heartbeats. */
public interface NodeProtocol {
    /**
     * Adds a node, or takes back one that has restarted or lost contact. Containers that it no longer has complete;
     * those and the applications that the kernel does not know are cleaned up with its next heartbeat.
     *
     * @param applications those whose files the node still holds
     * @param survivors its running containers, of which a kernel adopts those that an earlier one granted
     * @return whether the node is new, or differs from its record
     * @throws KernelException if the node is smaller than the smallest container
     */
    boolean register(
            NodeSpec node, NodeStatus status, Set<ApplicationId> applications, List<RunningContainer> survivors);

    /** Registers a node that does not describe its containers. */
    default void register(NodeSpec node, NodeStatus status, Set<ApplicationId> applications) {
        register(node, status, applications, List.of());
    }

    /** Takes a node's report, and returns its orders; empty if the node is unknown and must register again. */
    Optional<NodeOrders> heartbeat(NodeId node, NodeStatus status);

    /** Takes the label or the attributes that a node reports after it has registered. An unknown node is ignored. */
    void describe(NodeId node, Optional<String> partition, Optional<Map<String, String>> attributes);

    /** Removes a node that is shutting down. An unknown one is ignored. */
    void unregister(NodeId node);
}
