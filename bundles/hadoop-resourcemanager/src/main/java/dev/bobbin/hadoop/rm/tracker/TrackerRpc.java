package dev.bobbin.hadoop.rm.tracker;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.ContainerSignal;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.protocol.NodeOrders;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.RunningContainer;
import dev.bobbin.config.Configuration;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.calls.Turn;
import dev.bobbin.hadoop.rm.tokens.MasterKeys;
import dev.bobbin.hadoop.rm.tokens.NodeTokenIssuer;
import dev.bobbin.hadoop.rm.tokens.RollingKey;
import dev.bobbin.hadoop.rm.tokens.SecureMode;
import dev.bobbin.hadoop.rm.tokens.TokenRenewals;
import dev.bobbin.hadoop.wire.GpuSharing;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.hadoop.wire.SigningKey;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.hadoop.thirdparty.protobuf.BlockingService;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.ResourceTracker.ResourceTrackerService;
import org.apache.hadoop.yarn.proto.YarnProtos.SignalContainerCommandProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.MasterKeyProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeActionProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeLabelsProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.UnRegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.UnRegisterNodeManagerResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SignalContainerRequestProto;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves ResourceTracker to NodeManagers, ours and Hadoop's. */
public final class TrackerRpc implements ClusterListener {
    private static final Logger LOG = LoggerFactory.getLogger(TrackerRpc.class);

    private final ClusterLoop kernel;
    private final MasterKeys keys;
    private final long cluster;
    private final ResourceCodec resources;
    private final Duration heartbeatInterval;
    private final ApplicationStore archive;
    private final Membership membership;
    private final Optional<TokenRenewals> renewals;
    private final Racks racks;
    private final boolean nodesNamePartitions;
    private final NodeIdentity identity;
    private final Map<NodeId, Session> sessions = new ConcurrentHashMap<>();

    /** Reads the settings that concern nodes. */
    public TrackerRpc(
            ClusterLoop kernel,
            NodeTokenIssuer tokens,
            ApplicationStore archive,
            Membership membership,
            Optional<SecureMode> secure,
            Duration heartbeatInterval,
            Configuration configuration,
            YarnConfiguration hadoop)
            throws IOException {
        this.kernel = kernel;
        this.archive = archive;
        this.membership = membership;
        renewals = secure.map(SecureMode::renewals);
        keys = tokens.keys();
        cluster = tokens.cluster();
        this.heartbeatInterval = heartbeatInterval;
        resources = tokens.resources();
        nodesNamePartitions = ReportedLabels.areDistributed(configuration.settings());
        identity = NodeIdentity.of(configuration);
        racks = new Racks(configuration.settings(), hadoop);
    }

    public BlockingService calls() {
        return new CallTable(ResourceTrackerService.newReflectiveBlockingService(null))
                .on(RegisterNodeManagerRequestProto.class, identity.required(this::register))
                .on(NodeHeartbeatRequestProto.class, identity.required(this::heartbeat))
                .on(UnRegisterNodeManagerRequestProto.class, identity.required(this::unregister));
    }

    @Override
    public void nodeRemoved(NodeId node) {
        sessions.remove(node);
    }

    private RegisterNodeManagerResponseProto register(RegisterNodeManagerRequestProto request) {
        NodeId node = Ids.of(request.getNodeId());
        Optional<String> objection = membership.objection(node, request.getNmVersion());
        if (objection.isPresent()) {
            return turnAway(node, objection.get());
        }
        Session session =
                new Session(node, resources.unknownTypes(request.getResource()), NodeStatuses.hardware(request));
        ReportedLabels reported =
                labels(request.hasNodeLabels(), request.getNodeLabels()).with(request.getNodeAttributes());
        Labelling labelling;
        try {
            NodeSpec spec = new NodeSpec(
                    node,
                    request.getHttpPort(),
                    racks.of(node.host()),
                    reported.partition().orElse(PartitionView.DEFAULT),
                    resources.of(request.getResource()),
                    request.getNmVersion(),
                    reported.attributes().orElse(Map.of()),
                    GpuSharing.isAnnounced(request.getPhysicalResource()));
            NodeStatus status = session.annotate(NodeStatuses.of(request));
            Set<ApplicationId> applications =
                    request.getRunningApplicationsList().stream().map(Ids::of).collect(Collectors.toUnmodifiableSet());
            List<RunningContainer> survivors = NodeStatuses.survivors(request, resources);
            labelling = kernel.call(k -> {
                k.nodes().register(spec, status, applications, survivors);
                membership.size(k, node);
                return k.labels().current();
            });
        } catch (IllegalArgumentException e) {
            return turnAway(node, String.valueOf(e.getMessage()));
        } catch (KernelException e) {
            if (e.fault() == KernelException.Fault.UNAVAILABLE) {
                throw e;
            }
            return turnAway(node, String.valueOf(e.getMessage()));
        }
        // The next ResourceManager must know to wait for this node, and for how long it has been draining.
        archive.trySync();
        sessions.put(node, session);

        ReportedLabels accepted = reported.checkedAgainst(labelling);
        RegisterNodeManagerResponseProto.Builder response = RegisterNodeManagerResponseProto.newBuilder()
                .setAreNodeLabelsAcceptedByRM(accepted.partition().isPresent())
                .setAreNodeAttributesAcceptedByRM(accepted.attributes().isPresent())
                .setNodeAction(NodeActionProto.NORMAL)
                .setContainerTokenMasterKey(keys.containers().active().proto())
                .setNmTokenMasterKey(keys.nodes().active().proto())
                .setRmIdentifier(cluster)
                .setRmVersion(YarnVersionInfo.getVersion());
        if (!accepted.complaint().isEmpty()) {
            response.setDiagnosticsMessage(accepted.complaint());
        }
        if (!session.unknownTypes.isEmpty()) {
            String warning = "The node " + node + " offers " + session.unusable();
            LOG.warn("{}", warning);
            response.setDiagnosticsMessage(warning);
        }
        return response.build();
    }

    private ReportedLabels labels(boolean areSent, NodeLabelsProto labels) {
        return areSent && nodesNamePartitions ? ReportedLabels.NONE.with(labels) : ReportedLabels.NONE;
    }

    /** Takes the labels and attributes of a heartbeat, which has them only when they are due. */
    private void describe(NodeId node, NodeHeartbeatRequestProto request, NodeHeartbeatResponseProto.Builder response) {
        ReportedLabels labels = labels(request.hasNodeLabels(), request.getNodeLabels());
        ReportedLabels reported = request.hasNodeAttributes() ? labels.with(request.getNodeAttributes()) : labels;
        if (!reported.equals(ReportedLabels.NONE)) {
            ReportedLabels accepted = reported.checkedAgainst(kernel.call(k -> {
                k.nodes().describe(node, reported.partition(), reported.attributes());
                return k.labels().current();
            }));
            response.setAreNodeLabelsAcceptedByRM(accepted.partition().isPresent())
                    .setAreNodeAttributesAcceptedByRM(accepted.attributes().isPresent());
            if (!accepted.complaint().isEmpty()) {
                response.setDiagnosticsMessage(accepted.complaint());
            }
        }
    }

    private static RegisterNodeManagerResponseProto turnAway(NodeId node, String reason) {
        String message = "The node " + node + " may not join: " + reason;
        LOG.warn("{}", message);
        return RegisterNodeManagerResponseProto.newBuilder()
                .setNodeAction(NodeActionProto.SHUTDOWN)
                .setDiagnosticsMessage(message)
                .build();
    }

    private NodeHeartbeatResponseProto heartbeat(NodeHeartbeatRequestProto request) {
        NodeId node = Ids.of(request.getNodeStatus().getNodeId());
        renewals.ifPresent(tokens ->
                request.getNodeStatus().getKeepAliveApplicationsList().forEach(id -> tokens.stillNeeded(Ids.of(id))));
        Session session = sessions.get(node);
        return session == null ? resync(node, "it is not registered") : session.heartbeat(request);
    }

    private static NodeHeartbeatResponseProto resync(NodeId node, String reason) {
        String message = "The node " + node + " must register again: " + reason;
        LOG.info("{}", message);
        return NodeHeartbeatResponseProto.newBuilder()
                .setNodeAction(NodeActionProto.RESYNC)
                .setDiagnosticsMessage(message)
                .build();
    }

    private UnRegisterNodeManagerResponseProto unregister(UnRegisterNodeManagerRequestProto request) {
        NodeId node = Ids.of(request.getNodeId());
        kernel.run(k -> k.nodes().unregister(node));
        return UnRegisterNodeManagerResponseProto.getDefaultInstance();
    }

    /** One registration's heartbeats, which take turns. */
    private final class Session {
        private final NodeId node;
        private final List<String> unknownTypes;
        private final Resources hardware;
        /** Without its orders, which take far less room as the kernel gave them. */
        private NodeHeartbeatResponseProto last = NodeHeartbeatResponseProto.getDefaultInstance();

        private NodeOrders lastOrders = new NodeOrders(List.of(), List.of(), List.of(), List.of());

        Session(NodeId node, List<String> unknownTypes, Resources hardware) {
            this.node = node;
            this.unknownTypes = unknownTypes;
            this.hardware = hardware;
        }

        String unusable() {
            return String.join(" and ", unknownTypes)
                    + ", which nobody can ask for until the ResourceManager's resource-types.xml declares it";
        }

        /** The health report is the one text about a node that every tool shows. */
        NodeStatus annotate(NodeStatus status) {
            if (unknownTypes.isEmpty()) {
                return status;
            }
            String own = status.healthReport().isEmpty() ? "" : status.healthReport() + "; ";
            return status.withHealthReport(own + "Offers " + unusable());
        }

        synchronized NodeHeartbeatResponseProto heartbeat(NodeHeartbeatRequestProto request) {
            int requestId = request.getNodeStatus().getResponseId();
            return switch (Turn.of(requestId, last.getResponseId())) {
                case REPEAT -> withOrders(last, lastOrders);
                case OUT_OF_STEP ->
                    resync(node, "it has seen response " + requestId + ", and the last was " + last.getResponseId());
                case NEXT -> {
                    if (unknownTypes.stream()
                            .anyMatch(type -> resources.types().indexOf(type).isPresent())) {
                        yield resync(node, "a resource type that it offers has been declared");
                    }
                    NodeStatus status = annotate(NodeStatuses.of(request, hardware));
                    Optional<NodeOrders> orders = kernel.call(k -> k.nodes().heartbeat(node, status));
                    if (orders.isEmpty()) {
                        yield resync(node, "it has expired");
                    }
                    NodeHeartbeatResponseProto.Builder response = respond(request);
                    describe(node, request, response);
                    last = response.build();
                    lastOrders = orders.get();
                    yield withOrders(last, lastOrders);
                }
            };
        }
    }

    private NodeHeartbeatResponseProto.Builder respond(NodeHeartbeatRequestProto request) {
        NodeHeartbeatResponseProto.Builder response = NodeHeartbeatResponseProto.newBuilder()
                .setResponseId(Turn.after(request.getNodeStatus().getResponseId()))
                .setNodeAction(NodeActionProto.NORMAL)
                .setNextHeartBeatInterval(heartbeatInterval.toMillis());

        news(keys.containers(), request.getLastKnownContainerTokenMasterKey())
                .ifPresent(response::setContainerTokenMasterKey);
        news(keys.nodes(), request.getLastKnownNmTokenMasterKey()).ifPresent(response::setNmTokenMasterKey);
        return response;
    }

    private static NodeHeartbeatResponseProto withOrders(NodeHeartbeatResponseProto bare, NodeOrders orders) {
        NodeHeartbeatResponseProto.Builder response = bare.toBuilder();
        orders.kill().forEach(id -> response.addContainersToCleanup(Ids.proto(id)));
        orders.forget().forEach(id -> response.addContainersToBeRemovedFromNm(Ids.proto(id)));
        orders.finishedApplications().forEach(id -> response.addApplicationsToCleanup(Ids.proto(id)));
        for (ContainerSignal signal : orders.signals()) {
            response.addContainersToSignal(SignalContainerRequestProto.newBuilder()
                    .setContainerId(Ids.proto(signal.container()))
                    .setCommand(
                            SignalContainerCommandProto.valueOf(signal.command().name())));
        }
        return response.build();
    }

    private static Optional<MasterKeyProto> news(RollingKey key, MasterKeyProto known) {
        SigningKey newest = key.newest();
        return newest.id() == known.getKeyId() ? Optional.empty() : Optional.of(newest.proto());
    }
}
