package dev.bobbin.hadoop.rm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.config.Endpoint;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.ipc.Client.IpcStreams;
import org.apache.hadoop.ipc.protobuf.RpcHeaderProtos.RpcResponseHeaderProto;
import org.apache.hadoop.security.SaslRpcClient;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocolPB;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Under encryption, a request has a length of its own inside the packet that carries it. */
class EncryptedRpcTest {
    private static final String LIMIT = "up to 100000 bytes";
    private ServedCluster cluster;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        cluster = new ServedCluster(
                directory, Map.of("hadoop.rpc.protection", "privacy", "ipc.maximum.data.length", "100000"));
    }

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void aMasterIsToldOfTheLimitAndCanGoOn() throws Exception {
        ApplicationMasterProtocol master = cluster.master();
        assertThatThrownBy(() -> master.registerApplicationMaster(registration(100_000)))
                .isInstanceOf(YarnException.class)
                .hasMessageContaining(LIMIT);
        assertThat(master.registerApplicationMaster(registration(5000)).getQueue())
                .endsWith("default");
    }

    @Test
    void aSmallPacketCannotAnnounceAHugeRequest() throws Exception {
        InetSocketAddress server = cluster.hadoop.getSocketAddr(Endpoint.MASTER.key(), "", 0);
        SaslRpcClient sasl = new SaslRpcClient(
                cluster.holderOf(cluster.client.getAMRMToken(cluster.submitUnmanaged())),
                ApplicationMasterProtocolPB.class,
                server,
                cluster.hadoop);
        try (Socket socket = new Socket(server.getAddress(), server.getPort())) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream().write("hrpc".getBytes(US_ASCII));
            socket.getOutputStream().write(new byte[] {9, 0, -33}); // version, service class, SASL
            Constructor<IpcStreams> streams = IpcStreams.class.getDeclaredConstructor(Socket.class, int.class);
            streams.setAccessible(true);
            sasl.saslConnect(streams.newInstance(socket, 1 << 20));

            OutputStream out = sasl.getOutputStream(socket.getOutputStream());
            out.write(ByteBuffer.allocate(4).putInt(2_000_000_000).array());
            out.flush();

            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(sasl.getInputStream(socket.getInputStream())));
            in.readInt();
            assertThat(RpcResponseHeaderProto.parseDelimitedFrom(in).getErrorMsg())
                    .contains(LIMIT, "2000000000");
        }
    }

    private static RegisterApplicationMasterRequest registration(int length) {
        return RegisterApplicationMasterRequest.newInstance("localhost", -1, "http://localhost/" + "x".repeat(length));
    }
}
