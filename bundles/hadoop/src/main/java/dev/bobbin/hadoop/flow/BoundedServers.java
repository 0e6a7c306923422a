package dev.bobbin.hadoop.flow;

import dev.bobbin.daemon.net.AccountFilter;
import dev.bobbin.daemon.net.ServerSockets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.ServerSocketChannel;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.Server;
import org.jspecify.annotations.Nullable;

/** Builds Hadoop's servers with bounds on their heap: by Hadoop's settings where it has one, and otherwise by {@link ServerPatch}. */
public final class BoundedServers {
    private static final long MIB = 1 << 20;
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    /** Hadoop would take requests of 128 MiB and queue a hundred for each handler, whatever the heap. */
    private static final long LARGEST_REQUEST = Math.max(4 * MIB, Math.min(64 * MIB, HEAP / 128));

    /** An idle connection takes a few KiB, and a daemon has up to four servers. */
    private static final long MOST_CONNECTIONS = Math.max(8192, HEAP / (64 << 10));

    private static final ThreadLocal<InetSocketAddress> BINDING = new ThreadLocal<>();
    private static final Map<Server, AccountFilter> ACCOUNTS = new ConcurrentHashMap<>();

    private BoundedServers() {}

    /**
     * Binds a server, which must be given to {@link #stop} in the end.
     *
     * @param settings the builder's, which get our defaults
     */
    public static RPC.Server build(
            RPC.Builder builder, Configuration settings, InetSocketAddress address, AccountFilter accounts)
            throws IOException {
        defaultTo(settings, CommonConfigurationKeys.IPC_MAXIMUM_DATA_LENGTH, LARGEST_REQUEST);
        defaultTo(settings, CommonConfigurationKeys.IPC_SERVER_HANDLER_QUEUE_SIZE_KEY, 1);
        defaultTo(settings, CommonConfigurationKeys.IPC_SERVER_MAX_CONNECTIONS_KEY, MOST_CONNECTIONS);
        defaultTo(settings, CommonConfigurationKeys.IPC_SERVER_LISTEN_QUEUE_SIZE_KEY, HeldPorts.BACKLOG);
        defaultTo(settings, "ipc.callqueue.impl", ByteBoundedCallQueue.class.getName());
        ServerPatch.apply();
        BINDING.set(address);
        try {
            builder.setBindAddress(address.getHostString()).setPort(address.getPort());
            synchronized (HeldPorts.LOCK) {
                RPC.Server server = builder.build();
                ACCOUNTS.put(server, accounts);
                return server;
            }
        } finally {
            BINDING.remove();
        }
    }

    private static void defaultTo(Configuration settings, String key, Object value) {
        String[] sources = settings.getPropertySources(key);
        if (sources == null || sources[0].equals("core-default.xml")) {
            settings.set(key, value.toString());
        }
    }

    /** Hadoop's listener gets its channel here, by {@link ServerPatch}, so that it takes a held one or keeps to the IP version of its address. */
    public static ServerSocketChannel openChannel() throws IOException {
        InetSocketAddress address = BINDING.get();
        if (address == null) {
            return ServerSocketChannel.open();
        }
        Optional<ServerSocketChannel> held = HeldPorts.take(address);
        return held.isPresent() ? held.get() : ServerSockets.open(InetAddress.getByName(address.getHostString()));
    }

    /** And it binds the channel here, unless that was held. */
    public static void bindUnlessHeld(
            ServerSocket socket,
            InetSocketAddress address,
            int backlog,
            Configuration settings,
            @Nullable String rangeKey)
            throws IOException {
        if (!socket.isBound()) {
            Server.bind(socket, address, backlog, settings, rangeKey);
        }
    }

    /** The patch also reaches servers that are not built here, such as an auxiliary service's. Those serve everyone. */
    static AccountFilter accountsOf(Server server) {
        return ACCOUNTS.getOrDefault(server, AccountFilter.OPEN);
    }

    public static void stop(Server server) {
        server.stop();
        ACCOUNTS.remove(server);
        RequestLimiter.forget(server);
        ReplyLimiter.forget(server);
    }
}
