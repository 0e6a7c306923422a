package dev.bobbin.node.port;

import dev.bobbin.api.cluster.NodeId;
import java.io.IOException;

/**
 * A node's two connections: it answers masters, and it calls the ResourceManager. Tokens and their keys stay behind this
 * interface. Calls to the ResourceManager come one at a time, wait for it to be reachable, and can be interrupted.
 */
public interface ClusterLink extends Submitters, AutoCloseable {
    NodeId id();

    /** Starts passing authorised calls to the manager. */
    void serve(ContainerManager manager);

    /** Also tells of a change in what the node offers. Its containers go on running. */
    HeartbeatResponse register(NodeResources resources, StatusReport report) throws IOException;

    HeartbeatResponse heartbeat(StatusReport report) throws IOException;

    void unregister() throws IOException;

    @Override
    void close();
}
