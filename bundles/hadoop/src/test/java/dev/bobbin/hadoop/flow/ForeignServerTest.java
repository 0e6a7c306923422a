package dev.bobbin.hadoop.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.hadoop.wire.RpcProxy;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.ResourceTracker.ResourceTrackerService;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeIdProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.UnRegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.UnRegisterNodeManagerResponseProto;
import org.apache.hadoop.yarn.server.api.ResourceTrackerPB;
import org.junit.jupiter.api.Test;

/** An auxiliary service may build a server of Hadoop's by itself, and gets the patched classes too. */
class ForeignServerTest {
    private static final UnRegisterNodeManagerResponseProto ANSWER =
            UnRegisterNodeManagerResponseProto.getDefaultInstance();

    @Test
    void answersCallsUpToItsOwnLimit() throws IOException {
        ServerPatch.apply();
        YarnConfiguration hadoop = new YarnConfiguration();
        hadoop.setInt(CommonConfigurationKeys.IPC_MAXIMUM_DATA_LENGTH, 1000);
        RPC.setProtocolEngine(hadoop, ResourceTrackerPB.class, ProtobufRpcEngine2.class);
        ResourceTrackerPB service = (ResourceTrackerPB) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ResourceTrackerPB.class},
                (proxy, method, arguments) -> ANSWER);
        RPC.Server server = new RPC.Builder(hadoop)
                .setProtocol(ResourceTrackerPB.class)
                .setInstance(ResourceTrackerService.newReflectiveBlockingService(service))
                .setBindAddress("127.0.0.1")
                .build();
        server.start();
        try (RpcProxy<ResourceTrackerPB> client =
                RpcProxy.asUser(ResourceTrackerPB.class, server.getListenerAddress(), hadoop, Duration.ofSeconds(30))) {
            assertThat(unregister(client, "host")).isEqualTo(ANSWER);
            assertThatThrownBy(() -> unregister(client, "h".repeat(1000))).hasMessageContaining("up to 1000 bytes");
        } finally {
            server.stop();
        }
    }

    private static UnRegisterNodeManagerResponseProto unregister(RpcProxy<ResourceTrackerPB> client, String host)
            throws IOException {
        UnRegisterNodeManagerRequestProto request = UnRegisterNodeManagerRequestProto.newBuilder()
                .setNodeId(NodeIdProto.newBuilder().setHost(host))
                .build();
        return client.call(tracker -> tracker.unRegisterNodeManager(null, request));
    }
}
