package dev.bobbin.daemon.net;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;

/** Keeps a server to the version of IP that its address has. Left to itself, Java takes {@code 0.0.0.0} for {@code ::}. */
public final class ServerSockets {
    private static final byte[] MAPPED_WILDCARD = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, 0, 0, 0, 0};

    private ServerSockets() {}

    /** A channel that has yet to be bound to the address. */
    public static ServerSocketChannel open(InetAddress address) throws IOException {
        try {
            return ServerSocketChannel.open(
                    address instanceof Inet4Address ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6);
        } catch (UnsupportedOperationException e) {
            throw new SocketException("IPv6 is turned off, on this machine or by -Djava.net.preferIPv4Stack");
        }
    }

    /** A channel that listens on an address, which may be unresolved. */
    public static ServerSocketChannel listen(InetSocketAddress address, int backlog) throws IOException {
        InetAddress host = InetAddress.getByName(address.getHostString());
        ServerSocketChannel channel = open(host);
        try {
            return channel.bind(new InetSocketAddress(host, address.getPort()), backlog);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** The same address, in the form for a channel that somebody else has opened with Java's default version. */
    public static InetAddress forDefaultChannel(InetAddress address) throws IOException {
        return address instanceof Inet4Address && address.isAnyLocalAddress() && hasIpv6()
                ? Inet6Address.getByAddress(null, MAPPED_WILDCARD, -1)
                : address;
    }

    private static boolean hasIpv6() throws IOException {
        try {
            ServerSocketChannel.open(StandardProtocolFamily.INET6).close();
            return true;
        } catch (UnsupportedOperationException e) {
            return false;
        }
    }
}
