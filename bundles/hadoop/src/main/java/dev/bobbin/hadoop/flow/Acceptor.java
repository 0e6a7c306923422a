package dev.bobbin.hadoop.flow;

import dev.bobbin.daemon.net.AccountFilter;
import dev.bobbin.daemon.net.ServerSockets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.ipc.Server.Connection;

/** Decides whose connections an RPC server takes. */
public final class Acceptor {
    private static final Map<Server, AccountFilter> FILTERS = new ConcurrentHashMap<>();

    private Acceptor() {}

    /** Hadoop's listener gets its channel here, by {@link ServerPatch}. */
    public static ServerSocketChannel open(Server server) throws IOException {
        return ServerSockets.open(InetAddress.getByName(ServerInternals.bindHost(server)));
    }

    /** Call before the server starts. */
    public static void filter(Server server, AccountFilter accounts) {
        FILTERS.put(server, accounts);
    }

    /** Lets go of a server that has stopped. */
    public static void forget(Server server) {
        FILTERS.remove(server);
    }

    /** Why a connection is not served. It is judged until its header has been read, which is before its first call. */
    static Optional<String> refusal(Connection connection) {
        if (ServerInternals.isHeaderRead(connection)) {
            return Optional.empty();
        }
        Socket socket = ServerInternals.socket(connection);
        return FILTERS.getOrDefault(connection.getServer(), AccountFilter.OPEN)
                .refusal(
                        new InetSocketAddress(socket.getLocalAddress(), socket.getLocalPort()),
                        new InetSocketAddress(socket.getInetAddress(), socket.getPort()));
    }
}
