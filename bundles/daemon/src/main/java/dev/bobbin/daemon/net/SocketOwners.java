package dev.bobbin.daemon.net;

import com.sun.jna.LastErrorException;
import com.sun.jna.NativeLong;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.OptionalLong;

/**
 * Asks Linux for the uid of a TCP socket on this machine, through sock_diag(7). A question names one socket, so its cost
 * does not grow with their number. An IPv6 socket with mapped addresses is found by its IPv4 addresses, which are those
 * that Java gives.
 */
final class SocketOwners {
    private static final int AF_NETLINK = 16;
    private static final int SOCK_DGRAM_CLOEXEC = 0x80002;
    private static final int NETLINK_SOCK_DIAG = 4;
    private static final int MSG_DONTWAIT = 0x40;
    private static final int ENOENT = 2;

    private static final short SOCK_DIAG_BY_FAMILY = 20;
    private static final short NLM_F_REQUEST = 1;
    private static final byte AF_INET = 2;
    private static final byte AF_INET6 = 10;
    private static final byte IPPROTO_TCP = 6;
    private static final byte TCP_LISTEN = 10;
    private static final int ANY_STATE = -1;
    private static final long NO_COOKIE = -1;

    // Sizes and offsets in struct nlmsghdr, and in the inet_diag_req_v2 or inet_diag_msg that follows it.
    private static final int TYPE = 4;
    private static final int BODY = 16;
    private static final int REQUEST_BYTES = BODY + 56;
    private static final int ADDRESS_BYTES = 16;
    private static final int STATE = BODY + 1;
    private static final int UID = BODY + 64;
    private static final int INODE = BODY + 68;
    private static final int REPLY_BYTES = 1024;

    private SocketOwners() {}

    /** Of the other end of a connection; empty if no process here holds it. */
    static OptionalLong ofPeer(InetSocketAddress local, InetSocketAddress peer) throws IOException {
        return find(peer, local, false);
    }

    /** Of the socket that accepts connections to an address of this machine. */
    static OptionalLong ofListener(InetSocketAddress address) throws IOException {
        return find(address, new InetSocketAddress(address.getAddress(), 0), true);
    }

    private static OptionalLong find(InetSocketAddress source, InetSocketAddress destination, boolean listens)
            throws IOException {
        ByteBuffer reply = ask(request(source, destination));
        if (reply.getShort(TYPE) != SOCK_DIAG_BY_FAMILY) {
            int error = -reply.getInt(BODY);
            if (error == ENOENT) {
                return OptionalLong.empty();
            }
            throw new IOException("sock_diag answers with error " + error);
        }
        // A socket that has been closed lingers without an inode, and may pass for root's. Once it has gone, Linux
        // answers with whatever listens on its port.
        return reply.getInt(INODE) != 0 && (reply.get(STATE) == TCP_LISTEN) == listens
                ? OptionalLong.of(Integer.toUnsignedLong(reply.getInt(UID)))
                : OptionalLong.empty();
    }

    private static byte[] request(InetSocketAddress source, InetSocketAddress destination) {
        byte[] request = new byte[REQUEST_BYTES];
        ByteBuffer fields = ByteBuffer.wrap(request).order(ByteOrder.nativeOrder());
        fields.putInt(REQUEST_BYTES)
                .putShort(SOCK_DIAG_BY_FAMILY)
                .putShort(NLM_F_REQUEST)
                .position(BODY);
        fields.put(source.getAddress() instanceof Inet4Address ? AF_INET : AF_INET6)
                .put(IPPROTO_TCP)
                .putShort((short) 0)
                .putInt(ANY_STATE);
        fields.order(ByteOrder.BIG_ENDIAN).putShort((short) source.getPort()).putShort((short) destination.getPort());
        fields.put(fields.position(), source.getAddress().getAddress())
                .put(fields.position() + ADDRESS_BYTES, destination.getAddress().getAddress())
                .putLong(REQUEST_BYTES - Long.BYTES, NO_COOKIE);
        return request;
    }

    /** The answer is there by the time that the question has been sent. */
    private static ByteBuffer ask(byte[] request) throws IOException {
        byte[] reply = new byte[REPLY_BYTES];
        try {
            int socket = LibC.INSTANCE.socket(AF_NETLINK, SOCK_DGRAM_CLOEXEC, NETLINK_SOCK_DIAG);
            try {
                LibC.INSTANCE.send(socket, request, new NativeLong(request.length), 0);
                LibC.INSTANCE.recv(socket, reply, new NativeLong(reply.length), MSG_DONTWAIT);
            } finally {
                LibC.INSTANCE.close(socket);
            }
        } catch (LastErrorException e) {
            throw new IOException("sock_diag: " + e.getMessage(), e);
        }
        return ByteBuffer.wrap(reply).order(ByteOrder.nativeOrder());
    }
}
