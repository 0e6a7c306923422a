package dev.bobbin.hadoop.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.daemon.net.AccountFilter;
import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.ResourceTracker.ResourceTrackerService;
import org.apache.hadoop.yarn.server.api.ResourceTrackerPB;
import org.junit.jupiter.api.Test;

class HeldPortsTest {
    private static InetSocketAddress freeAddress() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return InetSocketAddress.createUnresolved("127.0.0.1", probe.getLocalPort());
        }
    }

    @Test
    void aCallerThatCameBeforeTheServerIsAnsweredByIt() throws IOException {
        InetSocketAddress address = freeAddress();
        Closeable held = HeldPorts.hold(address);
        try (Socket early = new Socket(address.getHostString(), address.getPort())) {
            // The shortest exchange that Hadoop's server has.
            early.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
            YarnConfiguration hadoop = new YarnConfiguration();
            RPC.setProtocolEngine(hadoop, ResourceTrackerPB.class, ProtobufRpcEngine2.class);
            RPC.Builder builder = new RPC.Builder(hadoop)
                    .setProtocol(ResourceTrackerPB.class)
                    .setInstance(ResourceTrackerService.newReflectiveBlockingService(null));
            RPC.Server server = BoundedServers.build(builder, hadoop, address, AccountFilter.OPEN);
            try {
                held.close();
                server.start();
                assertThat(early.getInputStream().readNBytes(12))
                        .asString(UTF_8)
                        .isEqualTo("HTTP/1.1 404");
            } finally {
                BoundedServers.stop(server);
            }
        }
    }

    @Test
    void aPortThatNoServerTakesRefusesAgain() throws IOException {
        InetSocketAddress address = freeAddress();
        HeldPorts.hold(address).close();
        assertThatThrownBy(() -> new Socket(address.getHostString(), address.getPort()).close())
                .isInstanceOf(ConnectException.class);
    }
}
