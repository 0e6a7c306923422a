package dev.bobbin.itests.traffic;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.thirdparty.protobuf.MessageLite;
import org.apache.hadoop.thirdparty.protobuf.Parser;

/** The way to whichever ResourceManager is active. Closing it fails all calls, the open ones too. Thread-safe. */
final class Managers implements AutoCloseable {
    private static final int RETRY_MILLIS = 250;

    /** What one that is not active says, or one that is just becoming so. */
    private static final Pattern NOT_ACTIVE = Pattern.compile(".*(StandbyException|RetriableException|InvalidToken)");

    private final List<Integer> ports;
    private final boolean mayBeAway;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile boolean isClosed;

    /** In the order of their ports. */
    enum Protocol {
        CLIENT("org.apache.hadoop.yarn.api.ApplicationClientProtocolPB"),
        MASTER("org.apache.hadoop.yarn.api.ApplicationMasterProtocolPB"),
        NODE("org.apache.hadoop.yarn.server.api.ResourceTrackerPB");

        private final String type;

        Protocol(String type) {
            this.type = type;
        }
    }

    /**
     * @param ports the first port of each
     * @param mayBeAway whether calls wait for an active one, or fail
     */
    Managers(List<Integer> ports, boolean mayBeAway) {
        this.ports = ports;
        this.mayBeAway = mayBeAway;
    }

    /** For one thread at a time. It connects at its first call. */
    final class Link implements AutoCloseable {
        private final Protocol protocol;
        private final RpcConnection.Identity identity;
        private Socket socket;
        private RpcConnection connection;
        private int tried;

        Link(Protocol protocol, RpcConnection.Identity identity) {
            this.protocol = protocol;
            this.identity = identity;
        }

        <T extends MessageLite> T call(String method, MessageLite request, Parser<T> parser)
                throws IOException, InterruptedException {
            return call(method, List.of(request), parser).get(0);
        }

        <T extends MessageLite> List<T> call(String method, List<? extends MessageLite> requests, Parser<T> parser)
                throws IOException, InterruptedException {
            for (boolean isFirst = true; !requests.isEmpty(); isFirst = false) {
                try {
                    return connection().call(method, requests, parser);
                } catch (IOException e) {
                    close();
                    boolean isAway = !(e instanceof RemoteException refusal)
                            || NOT_ACTIVE.matcher(refusal.getClassName()).matches();
                    if (isClosed || !mayBeAway || !isAway) {
                        throw e;
                    }
                    tried++;
                    // The first failure may be of an old connection. Links share threads, so a pause for each would add
                    // up.
                    if (!isFirst) {
                        Thread.sleep(RETRY_MILLIS);
                    }
                }
            }
            return List.of();
        }

        private RpcConnection connection() throws IOException {
            if (connection == null) {
                socket = new Socket();
                sockets.add(socket);
                if (isClosed) {
                    throw new SocketException("The traffic is over");
                }
                connection = new RpcConnection(
                        socket, ports.get(tried % ports.size()) + protocol.ordinal(), protocol.type, identity);
            }
            return connection;
        }

        /** A later call connects again. */
        @Override
        public void close() throws IOException {
            connection = null;
            if (socket != null) {
                sockets.remove(socket);
                socket.close();
            }
        }
    }

    @Override
    public void close() throws IOException {
        isClosed = true;
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
