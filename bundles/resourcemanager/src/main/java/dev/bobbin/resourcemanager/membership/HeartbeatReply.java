package dev.bobbin.resourcemanager.membership;

import dev.bobbin.cluster.protocol.NodeOrders;
import java.util.Optional;

/** The answer to a node's heartbeat. */
public sealed interface HeartbeatReply {
    /** The node carries on. There is feedback if it has reported labels or attributes. */
    record Normal(int responseId, NodeOrders orders, Optional<NodeFeedback> feedback) implements HeartbeatReply {}

    /** The node must register again. */
    record Resync(String message) implements HeartbeatReply {}
}
