package dev.bobbin.hadoop.flow;

import dev.bobbin.daemon.net.ServerSockets;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Ports that listen before their servers exist. A caller then waits in the system's queue and is served at once when the server starts, whereas
 * after a refusal Hadoop's clients sleep for up to 45 s. Thread-safe.
 */
public final class HeldPorts {
    /** The system lowers it to {@code net.core.somaxconn}. Past it, a caller's connection takes a second or more. */
    static final int BACKLOG = 65_535;

    private static final Map<InetSocketAddress, ServerSocketChannel> HELD = new ConcurrentHashMap<>();

    private HeldPorts() {}

    /** Listens until a server is built for the address, or else until the result is closed. */
    public static Closeable hold(InetSocketAddress address) throws IOException {
        ServerSocketChannel channel = ServerSockets.listen(address, BACKLOG);
        HELD.put(address, channel);
        return () -> {
            if (HELD.remove(address, channel)) {
                channel.close();
            }
        };
    }

    static Optional<ServerSocketChannel> take(InetSocketAddress address) {
        return Optional.ofNullable(HELD.remove(address));
    }
}
