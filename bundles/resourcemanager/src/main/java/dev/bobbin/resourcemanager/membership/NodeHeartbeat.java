package dev.bobbin.resourcemanager.membership;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.protocol.NodeStatus;
import java.util.List;

/**
 * What a node says at intervals.
 *
 * @param responseId that of the last reply that it has seen; zero after its registration
 * @param status without the machine's hardware, which is known from the registration
 * @param keepAlive ended applications whose tokens it still needs, to upload their logs
 */
public record NodeHeartbeat(
        NodeId node, int responseId, NodeStatus status, NodeLabelReport labels, List<ApplicationId> keepAlive) {}
