package dev.bobbin.hadoop.rm.tracker;

import dev.bobbin.cluster.protocol.ContainerSignal;
import dev.bobbin.cluster.protocol.NodeOrders;
import dev.bobbin.config.Configuration;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.tokens.NodeTokenIssuer;
import dev.bobbin.hadoop.rm.tokens.RollingKey;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.SigningKey;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.membership.HeartbeatReply;
import dev.bobbin.resourcemanager.membership.NodeFeedback;
import dev.bobbin.resourcemanager.membership.NodeRegistry;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.thirdparty.protobuf.BlockingService;
import org.apache.hadoop.yarn.proto.ResourceTracker.ResourceTrackerService;
import org.apache.hadoop.yarn.proto.YarnProtos.SignalContainerCommandProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.MasterKeyProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeActionProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.UnRegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.UnRegisterNodeManagerResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SignalContainerRequestProto;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves ResourceTracker to NodeManagers, ours and Hadoop's. */
public record TrackerRpc(NodeRegistry nodes, NodeTokenIssuer tokens) {
    private static final Logger LOG = LoggerFactory.getLogger(TrackerRpc.class);

    public BlockingService calls(Configuration configuration) throws IOException {
        NodeIdentity identity = NodeIdentity.of(configuration);
        CredentialsSender credentials = new CredentialsSender();
        return new CallTable(ResourceTrackerService.newReflectiveBlockingService(null))
                .on(RegisterNodeManagerRequestProto.class, identity.required(this::register))
                .on(NodeHeartbeatRequestProto.class, identity.required(request -> heartbeat(request, credentials)))
                .on(UnRegisterNodeManagerRequestProto.class, identity.required(this::unregister));
    }

    private RegisterNodeManagerResponseProto register(RegisterNodeManagerRequestProto request) {
        NodeFeedback feedback;
        try {
            feedback = nodes.register(NodeReader.registration(request, tokens.resources()));
        } catch (IllegalArgumentException | KernelException e) {
            if (e instanceof KernelException refusal && refusal.fault() == KernelException.Fault.UNAVAILABLE) {
                throw e;
            }
            String message = "The node " + Ids.of(request.getNodeId()) + " may not join: " + e.getMessage();
            LOG.warn("{}", message);
            return RegisterNodeManagerResponseProto.newBuilder()
                    .setNodeAction(NodeActionProto.SHUTDOWN)
                    .setDiagnosticsMessage(message)
                    .build();
        }
        RegisterNodeManagerResponseProto.Builder response = RegisterNodeManagerResponseProto.newBuilder()
                .setAreNodeLabelsAcceptedByRM(feedback.isLabelAccepted())
                .setAreNodeAttributesAcceptedByRM(feedback.areAttributesAccepted())
                .setNodeAction(NodeActionProto.NORMAL)
                .setContainerTokenMasterKey(tokens.keys().containers().active().proto())
                .setNmTokenMasterKey(tokens.keys().nodes().active().proto())
                .setRmIdentifier(tokens.cluster())
                .setRmVersion(YarnVersionInfo.getVersion());
        if (!feedback.warning().isEmpty()) {
            response.setDiagnosticsMessage(feedback.warning());
        }
        return response.build();
    }

    private NodeHeartbeatResponseProto heartbeat(NodeHeartbeatRequestProto request, CredentialsSender credentials) {
        HeartbeatReply reply = nodes.heartbeat(NodeReader.heartbeat(request));
        if (!(reply instanceof HeartbeatReply.Normal normal)) {
            return NodeHeartbeatResponseProto.newBuilder()
                    .setNodeAction(NodeActionProto.RESYNC)
                    .setDiagnosticsMessage(((HeartbeatReply.Resync) reply).message())
                    .build();
        }
        NodeHeartbeatResponseProto.Builder response = proto(normal.orders())
                .setResponseId(normal.responseId())
                .setNodeAction(NodeActionProto.NORMAL)
                .setNextHeartBeatInterval(normal.orders().interval().toMillis());
        newer(tokens.keys().containers(), request.getLastKnownContainerTokenMasterKey())
                .ifPresent(response::setContainerTokenMasterKey);
        newer(tokens.keys().nodes(), request.getLastKnownNmTokenMasterKey()).ifPresent(response::setNmTokenMasterKey);
        credentials.addTo(response, request.getTokenSequenceNo(), nodes.systemCredentials());
        normal.feedback().ifPresent(feedback -> {
            response.setAreNodeLabelsAcceptedByRM(feedback.isLabelAccepted())
                    .setAreNodeAttributesAcceptedByRM(feedback.areAttributesAccepted());
            if (!feedback.warning().isEmpty()) {
                response.setDiagnosticsMessage(feedback.warning());
            }
        });
        return response.build();
    }

    private static NodeHeartbeatResponseProto.Builder proto(NodeOrders orders) {
        NodeHeartbeatResponseProto.Builder response = NodeHeartbeatResponseProto.newBuilder();
        orders.kill().forEach(id -> response.addContainersToCleanup(Ids.proto(id)));
        orders.forget().forEach(id -> response.addContainersToBeRemovedFromNm(Ids.proto(id)));
        orders.finishedApplications().forEach(id -> response.addApplicationsToCleanup(Ids.proto(id)));
        for (ContainerSignal signal : orders.signals()) {
            response.addContainersToSignal(SignalContainerRequestProto.newBuilder()
                    .setContainerId(Ids.proto(signal.container()))
                    .setCommand(
                            SignalContainerCommandProto.valueOf(signal.command().name())));
        }
        return response;
    }

    private static Optional<MasterKeyProto> newer(RollingKey key, MasterKeyProto known) {
        SigningKey newest = key.newest();
        return newest.id() == known.getKeyId() ? Optional.empty() : Optional.of(newest.proto());
    }

    private UnRegisterNodeManagerResponseProto unregister(UnRegisterNodeManagerRequestProto request) {
        nodes.unregister(Ids.of(request.getNodeId()));
        return UnRegisterNodeManagerResponseProto.getDefaultInstance();
    }
}
