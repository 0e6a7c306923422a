package dev.bobbin.hadoop.node;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.hadoop.wire.KeyScheme;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.hadoop.wire.SigningKey;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.thirdparty.protobuf.RpcController;
import org.apache.hadoop.yarn.proto.ResourceTracker.ResourceTrackerService;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeActionProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.UnRegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.UnRegisterNodeManagerResponseProto;
import org.apache.hadoop.yarn.server.api.ResourceTrackerPB;

/** The ResourceManager's side of the ResourceTracker protocol, with keys and orders that a test controls. */
final class StubTracker implements ResourceTrackerPB, AutoCloseable {
    static final KeyScheme SCHEME = KeyScheme.from(Settings.EMPTY);

    final List<RegisterNodeManagerRequestProto> registrations = new CopyOnWriteArrayList<>();
    final List<NodeHeartbeatRequestProto> relabellings = new CopyOnWriteArrayList<>();
    final List<NodeHeartbeatRequestProto> uploadReports = new CopyOnWriteArrayList<>();
    final BlockingQueue<NodeHeartbeatResponseProto.Builder> response = new LinkedBlockingQueue<>();
    volatile NodeHeartbeatRequestProto lastHeartbeat = NodeHeartbeatRequestProto.getDefaultInstance();
    volatile SigningKey callerKey = SCHEME.generate(100);
    volatile SigningKey containerKey = SCHEME.generate(200);
    volatile long identifier = 1;
    volatile boolean unregistered;
    private final RpcServer server;

    StubTracker(Configuration configuration) throws IOException {
        server = RpcServer.forUsers(
                configuration,
                HadoopSettings.of(configuration),
                Endpoint.TRACKER,
                new RpcServer.Service(
                        ResourceTrackerPB.class, ResourceTrackerService.newReflectiveBlockingService(this), 1));
        server.start();
    }

    int port() {
        return server.port();
    }

    @Override
    public RegisterNodeManagerResponseProto registerNodeManager(
            RpcController controller, RegisterNodeManagerRequestProto request) {
        registrations.add(request);
        return RegisterNodeManagerResponseProto.newBuilder()
                .setNodeAction(NodeActionProto.NORMAL)
                .setRmIdentifier(identifier)
                .setNmTokenMasterKey(callerKey.proto())
                .setContainerTokenMasterKey(containerKey.proto())
                .build();
    }

    @Override
    public NodeHeartbeatResponseProto nodeHeartbeat(RpcController controller, NodeHeartbeatRequestProto request) {
        lastHeartbeat = request;
        if (request.getLogAggregationReportsForAppsCount() > 0) {
            uploadReports.add(request);
        }
        if (request.hasNodeLabels()) {
            relabellings.add(request);
        }
        return Objects.requireNonNullElse(response.poll(), NodeHeartbeatResponseProto.newBuilder())
                .setResponseId(request.getNodeStatus().getResponseId() + 1)
                .setNextHeartBeatInterval(20)
                .setNmTokenMasterKey(callerKey.proto())
                .setContainerTokenMasterKey(containerKey.proto())
                .build();
    }

    @Override
    public UnRegisterNodeManagerResponseProto unRegisterNodeManager(
            RpcController controller, UnRegisterNodeManagerRequestProto request) {
        unregistered = true;
        return UnRegisterNodeManagerResponseProto.getDefaultInstance();
    }

    @Override
    public void close() {
        server.close();
    }
}
