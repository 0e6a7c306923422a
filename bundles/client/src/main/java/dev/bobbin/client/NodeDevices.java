package dev.bobbin.client;

import dev.bobbin.client.model.DevicesInfo;
import dev.bobbin.client.model.NodeInfo;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a node says of its devices. They are absent for a node that is not Bobbin's, and for one that failed to answer. */
public record NodeDevices(String node, Optional<DevicesInfo> devices, Optional<String> failure) {
    /** Asks those of the nodes that are live, and waits no longer than the limit for all. */
    public static List<NodeDevices> ask(
            ClusterClient cluster, List<NodeInfo> nodes, Duration limit, ProgressMeter progress)
            throws InterruptedException {
        return NodeRequests.ask(
                nodes.stream().filter(NodeRequests::isLive).toList(),
                node -> ask(cluster, node),
                limit,
                node -> failed(node, node.id() + " has not answered in time."),
                progress);
    }

    private static NodeDevices ask(ClusterClient cluster, NodeInfo node) {
        try {
            return new NodeDevices(node.id(), cluster.node(node.httpAddress()).devicesIfBobbin(), Optional.empty());
        } catch (IOException e) {
            return failed(node, String.valueOf(e.getMessage()));
        }
    }

    private static NodeDevices failed(NodeInfo node, String cause) {
        return new NodeDevices(node.id(), Optional.empty(), Optional.of(cause));
    }
}
