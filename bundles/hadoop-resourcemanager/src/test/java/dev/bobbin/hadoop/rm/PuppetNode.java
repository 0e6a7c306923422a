package dev.bobbin.hadoop.rm;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.net.AccountFilter;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.RpcProxy;
import dev.bobbin.hadoop.wire.RpcServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.crypto.spec.SecretKeySpec;
import org.apache.hadoop.security.token.SecretManager;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.api.ContainerManagementProtocolPB;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.ContainerManagementProtocol.ContainerManagementProtocolService;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceUtilizationProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.MasterKeyProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeHealthStatusProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeStatusProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.UnRegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainersRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainersResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StopContainersRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StopContainersResponseProto;
import org.apache.hadoop.yarn.server.api.ResourceTrackerPB;
import org.apache.hadoop.yarn.server.api.records.impl.pb.MasterKeyPBImpl;
import org.apache.hadoop.yarn.server.security.BaseNMTokenSecretManager;
import org.apache.hadoop.yarn.server.security.MasterKeyData;

/** A NodeManager that runs nothing and heartbeats when told to. Hadoop's own code checks the tokens that reach it. */
final class PuppetNode implements AutoCloseable {
    final BlockingQueue<StartContainerRequestProto> starts = new LinkedBlockingQueue<>();
    final BlockingQueue<ContainerIdProto> stops = new LinkedBlockingQueue<>();
    /** What the next starts throw, one each. */
    final BlockingQueue<YarnException> refusals = new LinkedBlockingQueue<>();

    /** Why each container is turned down, unless empty. */
    volatile String objection = "";

    final NodeIdProto id;
    RegisterNodeManagerResponseProto welcome = RegisterNodeManagerResponseProto.getDefaultInstance();
    int responseId;
    ResourceUtilizationProto utilisation = ResourceUtilizationProto.getDefaultInstance();

    private final Secrets secrets = new Secrets();
    private final RpcServer server;
    private final RpcProxy<ResourceTrackerPB> tracker;
    private MasterKeyProto containerKey = MasterKeyProto.getDefaultInstance();
    private MasterKeyProto nodeKey = MasterKeyProto.getDefaultInstance();

    private static final class Secrets extends BaseNMTokenSecretManager {
        void use(MasterKeyProto key) {
            currentMasterKey = new MasterKeyData(
                    new MasterKeyPBImpl(key), createSecretKey(key.getBytes().toByteArray()));
        }
    }

    PuppetNode(ServedCluster cluster) throws IOException {
        CallTable calls = new CallTable(ContainerManagementProtocolService.newReflectiveBlockingService(null))
                .on(StartContainersRequestProto.class, request -> {
                    YarnException refusal = refusals.poll();
                    if (refusal != null) {
                        throw refusal;
                    }
                    if (!objection.isEmpty()) {
                        var response = StartContainersResponseProto.newBuilder();
                        response.addFailedRequestsBuilder()
                                .getExceptionBuilder()
                                .setMessage(objection);
                        return response.build();
                    }
                    starts.addAll(request.getStartContainerRequestList());
                    return StartContainersResponseProto.getDefaultInstance();
                })
                .on(StopContainersRequestProto.class, request -> {
                    stops.addAll(request.getContainerIdList());
                    return StopContainersResponseProto.getDefaultInstance();
                });
        server = RpcServer.tokenOnly(
                cluster.configuration.bindAddress(Endpoint.NODE),
                AccountFilter.OPEN,
                cluster.hadoop,
                Endpoint.NODE,
                new RpcServer.Service(ContainerManagementProtocolPB.class, calls, 1),
                secrets);
        server.start();
        id = NodeIdProto.newBuilder()
                .setHost("127.0.0.1")
                .setPort(server.port())
                .build();
        tracker = RpcProxy.asUser(
                ResourceTrackerPB.class,
                cluster.configuration.address(Endpoint.TRACKER),
                cluster.hadoop,
                Duration.ofSeconds(30));
    }

    /** Whether a key signed a token, by Hadoop's own arithmetic. */
    static boolean signed(MasterKeyProto key, org.apache.hadoop.yarn.api.records.Token token) {
        byte[] identifier =
                ByteString.copyFrom(token.getIdentifier().duplicate()).toByteArray();
        return ByteBuffer.wrap(SecretManager.createPassword(
                        identifier, new SecretKeySpec(key.getBytes().toByteArray(), "HmacSHA1")))
                .equals(token.getPassword());
    }

    RegisterNodeManagerRequestProto.Builder registration() {
        return RegisterNodeManagerRequestProto.newBuilder()
                .setNodeId(id)
                .setHttpPort(8042)
                .setNmVersion("3.5.0")
                .setResource(ResourceProto.newBuilder().setMemory(8192).setVirtualCores(8));
    }

    RegisterNodeManagerResponseProto register(RegisterNodeManagerRequestProto.Builder request) throws IOException {
        welcome = tracker.call(stub -> stub.registerNodeManager(null, request.build()));
        responseId = 0;
        containerKey = welcome.getContainerTokenMasterKey();
        nodeKey = welcome.getNmTokenMasterKey();
        if (welcome.hasNmTokenMasterKey()) {
            secrets.use(nodeKey);
        }
        return welcome;
    }

    NodeHeartbeatResponseProto heartbeat(ContainerStatusProto... containers) throws IOException {
        return heartbeat(true, containers);
    }

    NodeHeartbeatResponseProto heartbeat(boolean healthy, ContainerStatusProto... containers) throws IOException {
        NodeHeartbeatRequestProto request = NodeHeartbeatRequestProto.newBuilder()
                .setLastKnownContainerTokenMasterKey(containerKey)
                .setLastKnownNmTokenMasterKey(nodeKey)
                .setNodeStatus(NodeStatusProto.newBuilder()
                        .setNodeId(id)
                        .setResponseId(responseId)
                        .setNodeUtilization(utilisation)
                        .setNodeHealthStatus(NodeHealthStatusProto.newBuilder().setIsNodeHealthy(healthy))
                        .addAllContainersStatuses(List.of(containers)))
                .build();
        NodeHeartbeatResponseProto response = tracker.call(stub -> stub.nodeHeartbeat(null, request));
        responseId = response.getResponseId();
        containerKey = response.hasContainerTokenMasterKey() ? response.getContainerTokenMasterKey() : containerKey;
        nodeKey = response.hasNmTokenMasterKey() ? response.getNmTokenMasterKey() : nodeKey;
        return response;
    }

    void unregister() throws IOException {
        tracker.call(stub -> stub.unRegisterNodeManager(
                null,
                UnRegisterNodeManagerRequestProto.newBuilder().setNodeId(id).build()));
    }

    static ContainerStatusProto running(ContainerId container) {
        return ContainerStatusProto.newBuilder()
                .setContainerId(Ids.proto(container))
                .setState(ContainerStateProto.C_RUNNING)
                .build();
    }

    static ContainerStatusProto exited(ContainerId container, int status) {
        return running(container).toBuilder()
                .setState(ContainerStateProto.C_COMPLETE)
                .setExitStatus(status)
                .build();
    }

    @Override
    public void close() {
        tracker.close();
        server.close();
    }
}
