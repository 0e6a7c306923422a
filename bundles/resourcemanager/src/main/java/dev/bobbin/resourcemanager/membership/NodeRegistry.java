package dev.bobbin.resourcemanager.membership;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.protocol.NodeOrders;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves NodeManagers, and keeps the last reply to the heartbeats of each. Thread-safe. */
public final class NodeRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(NodeRegistry.class);

    /** What a node that has just registered counts as having seen. */
    private static final HeartbeatReply.Normal FIRST_REPLY = new HeartbeatReply.Normal(
            0, new NodeOrders(List.of(), List.of(), List.of(), List.of(), Duration.ZERO), Optional.empty());

    private final ClusterLoop loop;
    private final ApplicationStore store;
    private final Membership membership;

    private final TokenKeeper tokens;
    private final boolean nodesNamePartitions;

    private final Map<NodeId, Session> sessions = new ConcurrentHashMap<>();

    /** What has come of a registration's turn. */
    private record Entry(boolean isNews, Labelling labelling) {}

    /** Starts with no node. */
    public NodeRegistry(
            ClusterLoop loop, ApplicationStore store, Membership membership, Settings settings, TokenKeeper tokens) {
        this.loop = loop;
        this.store = store;
        this.membership = membership;

        this.tokens = tokens;
        nodesNamePartitions = CheckedLabels.areDistributed(settings);
        loop.run(cluster -> cluster.listen(new ClusterListener() {
            @Override
            public void nodeRemoved(NodeId node) {
                sessions.remove(node);
            }
        }));
    }

    /**
     * Adds a node, or takes back one that has restarted or lost contact. This may take a name lookup and a topology script.
     *
     * @throws KernelException with the reason why the node may not join, unless its fault is {@code UNAVAILABLE}
     */
    public NodeFeedback register(NodeRegistration request) {
        NodeId node = request.node();
        CheckedLabels labels = CheckedLabels.of(request.labels(), nodesNamePartitions);
        boolean isListed = membership.admit(node, request.version());
        NodeSpec spec = new NodeSpec(
                node,
                request.httpPort(),
                membership.rackOf(node),
                labels.partition().orElse(PartitionView.DEFAULT),
                request.capacity(),
                request.version(),
                labels.attributes().orElse(Map.of()),
                request.sharesGpus(),
                request.gpuPools());
        Session session = new Session(request);
        NodeStatus status = session.complete(request.status());
        Entry entry = loop.call(cluster -> {
            if (isListed) {
                // The files may have changed while no ResourceManager ran.
                cluster.nodeControl().recommission(node);
            }
            boolean isNews = cluster.nodes().register(spec, status, request.applications(), request.survivors());
            membership.applySize(cluster, node);
            return new Entry(isNews, cluster.labels().current());
        });
        if (entry.isNews()) {
            // The next ResourceManager must know to wait for this node.
            store.trySync();
        }
        NodeFeedback feedback = labels.feedback(entry.labelling());
        sessions.put(node, session);
        if (request.unknownTypes().isEmpty()) {
            return feedback;
        }
        String warning = "The node " + node + " offers " + session.unusable();
        LOG.warn("{}", warning);
        return new NodeFeedback(feedback.isLabelAccepted(), feedback.areAttributesAccepted(), warning);
    }

    /** A repeated heartbeat changes nothing, and gets the same reply again. */
    public HeartbeatReply heartbeat(NodeHeartbeat heartbeat) {
        heartbeat.keepAlive().forEach(tokens::keepAlive);
        Session session = sessions.get(heartbeat.node());
        // After a restart that is so for every node, and its registration is logged.
        return session == null
                ? new HeartbeatReply.Resync(resyncMessage(heartbeat, "it is not registered"))
                : session.heartbeat(heartbeat);
    }

    /** Every node is to have them all. */
    public SystemCredentials systemCredentials() {
        return tokens.systemCredentials();
    }

    /** Removes a node that is shutting down. An unknown one is ignored. */
    public void unregister(NodeId node) {
        loop.run(cluster -> cluster.nodes().unregister(node));
    }

    private static String resyncMessage(NodeHeartbeat heartbeat, String reason) {
        return "The node " + heartbeat.node() + " must register again: " + reason;
    }

    private static HeartbeatReply resync(NodeHeartbeat heartbeat, String reason) {
        String message = resyncMessage(heartbeat, reason);
        LOG.info("{}", message);
        return new HeartbeatReply.Resync(message);
    }

    /** Takes the labels and attributes of a heartbeat, which has them only when they are due. */
    private Optional<NodeFeedback> relabel(NodeHeartbeat heartbeat) {
        CheckedLabels labels = CheckedLabels.of(heartbeat.labels(), nodesNamePartitions);
        if (labels.equals(CheckedLabels.NONE)) {
            return Optional.empty();
        }
        return Optional.of(labels.feedback(loop.call(cluster -> {
            cluster.nodes().describe(heartbeat.node(), labels.partition(), labels.attributes());
            return cluster.labels().current();
        })));
    }

    /** One registration's heartbeats, which are served one at a time. */
    private final class Session {
        private final List<String> unknownTypes;
        private final Resources hardware;
        private HeartbeatReply.Normal last = FIRST_REPLY;

        Session(NodeRegistration registration) {
            unknownTypes = registration.unknownTypes();
            hardware = registration.status().utilisation().hardware();
        }

        synchronized HeartbeatReply heartbeat(NodeHeartbeat heartbeat) {
            return switch (HeartbeatOrder.of(heartbeat.responseId(), last.responseId())) {
                case NEXT -> next(heartbeat);
                case REPEAT -> last;
                case OUT_OF_STEP ->
                    resync(
                            heartbeat,
                            "it has seen response " + heartbeat.responseId() + ", and the last was "
                                    + last.responseId());
            };
        }

        private HeartbeatReply next(NodeHeartbeat heartbeat) {
            for (String type : unknownTypes) {
                if (loop.settings().resourceTypes().indexOf(type).isPresent()) {
                    return resync(heartbeat, "a resource type that it offers has been declared");
                }
            }
            NodeStatus status = complete(heartbeat.status());
            Optional<NodeOrders> orders = loop.call(cluster -> cluster.nodes().heartbeat(heartbeat.node(), status));
            if (orders.isEmpty()) {
                return resync(heartbeat, "it has expired");
            }
            last = new HeartbeatReply.Normal(HeartbeatOrder.after(last.responseId()), orders.get(), relabel(heartbeat));
            return last;
        }

        /** Adds what is known from the registration. The health report is the one text about a node that every tool shows. */
        NodeStatus complete(NodeStatus status) {
            String health = status.healthReport();
            if (!unknownTypes.isEmpty()) {
                health += (health.isEmpty() ? "" : "; ") + "Offers " + unusable();
            }
            return status.with(health, hardware);
        }

        String unusable() {
            return String.join(" and ", unknownTypes)
                    + ", which nobody can ask for until the ResourceManager's resource-types.xml declares it";
        }
    }
}
