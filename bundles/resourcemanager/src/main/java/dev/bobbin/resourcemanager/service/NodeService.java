package dev.bobbin.resourcemanager.service;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.kernel.protocol.KernelException;

/** Serves NodeManagers. Thread-safe. */
public interface NodeService {
    /**
     * Adds a node, or takes back one that has restarted or lost contact. This may take a name lookup and a topology script.
     *
     * @throws KernelException with the reason why the node may not join, unless its fault is {@code UNAVAILABLE}
     */
    NodeFeedback register(NodeRegistration registration);

    /** A repeated heartbeat changes nothing, and gets the same reply again. */
    HeartbeatReply heartbeat(NodeHeartbeat heartbeat);

    /** Removes a node that is shutting down. An unknown one is ignored. */
    void unregister(NodeId node);
}
