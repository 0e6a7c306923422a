package dev.bobbin.daemon.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.nio.channels.SocketChannel;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SocketOwnersTest {
    private static final long OWN = LibC.INSTANCE.geteuid();

    @ParameterizedTest
    @CsvSource({"127.0.0.1, INET", "127.0.0.9, INET", "127.0.0.1, INET6", "::1, INET6"})
    void aPeerHasAnOwnerUntilItCloses(String host, StandardProtocolFamily family) throws IOException {
        assumeTrue(
                family == StandardProtocolFamily.INET
                        || NetworkInterface.getByInetAddress(InetAddress.getByName("::1")) != null,
                "this machine has no IPv6");
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getByName(host))) {
            SocketChannel client = SocketChannel.open(family);
            client.connect(server.getLocalSocketAddress());
            try (Socket accepted = server.accept()) {
                assertThat(ownerOfPeer(accepted)).hasValue(OWN);
                client.shutdownOutput();
                assertThat(ownerOfPeer(accepted)).hasValue(OWN);
                client.close();
                assertThat(ownerOfPeer(accepted)).isEmpty();
            }
        }
    }

    @Test
    void aListenerDoesNotPassForAPeerThatHadItsPort() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback)) {
            InetSocketAddress address = new InetSocketAddress(loopback, server.getLocalPort());

            assertThat(SocketOwners.ofListener(address)).hasValue(OWN);
            assertThat(SocketOwners.ofPeer(new InetSocketAddress(loopback, 1), address))
                    .isEmpty();
        }
    }

    private static OptionalLong ownerOfPeer(Socket socket) throws IOException {
        return SocketOwners.ofPeer((InetSocketAddress) socket.getLocalSocketAddress(), (InetSocketAddress)
                socket.getRemoteSocketAddress());
    }
}
