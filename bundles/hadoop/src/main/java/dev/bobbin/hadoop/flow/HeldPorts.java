package dev.bobbin.hadoop.flow;

import dev.bobbin.daemon.net.ServerSockets;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Ports that listen before their servers exist. A caller then waits in the system's queue and is served at once when the server starts, whereas
 * after a refusal Hadoop's clients sleep for up to 45 s. Thread-safe.
 */
public final class HeldPorts {
    /** The system lowers it to {@code net.core.somaxconn}. Past it, a caller's connection takes a second or more. */
    static final int BACKLOG = 65_535;

    /** A server is built under it, or a hold that begins or ends meanwhile could keep the server from its port. */
    static final Object LOCK = new Object();

    private static final Map<InetSocketAddress, ServerSocketChannel> HELD = new HashMap<>();

    private HeldPorts() {}

    /** Listens until a server is built for the address, or else until the result is closed. */
    public static Closeable hold(InetSocketAddress address) throws IOException {
        synchronized (LOCK) {
            ServerSocketChannel channel = ServerSockets.listen(address, BACKLOG);
            HELD.put(address, channel);
            return () -> release(address, channel);
        }
    }

    private static void release(InetSocketAddress address, ServerSocketChannel channel) throws IOException {
        synchronized (LOCK) {
            if (HELD.remove(address, channel)) {
                channel.close();
            }
        }
    }

    /** Call it under {@link #LOCK}. */
    static Optional<ServerSocketChannel> take(InetSocketAddress address) {
        return Optional.ofNullable(HELD.remove(address));
    }
}
