package dev.bobbin.hadoop.flow;

import dev.bobbin.hadoop.flow.HeapBudget.Load;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.ipc.Server.Connection;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a request may be read. Those still on their way share an eighth of the heap; when that is taken, the
 * next stays in its socket, which slows its caller down. Hadoop's readers call these methods, by {@link ServerPatch}.
 */
public final class RequestLimiter {
    private static final Logger LOG = LoggerFactory.getLogger(RequestLimiter.class);

    /** No more than the connection itself takes, so the limit on connections bounds these. */
    private static final int SMALL_REQUEST = 2048;

    private static final Duration STALL_TIMEOUT = Duration.ofSeconds(10);
    private static final Executor SOON = CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS, Runnable::run);
    private static final HeapBudget<Connection> BUDGET = new HeapBudget<>(
            Runtime.getRuntime().maxMemory() / 8, STALL_TIMEOUT, System::nanoTime, RequestLimiter::evict);

    /** Whether each connection that has been read from is served. */
    private static final Map<Connection, Boolean> SERVED = Collections.synchronizedMap(new WeakHashMap<>());

    private RequestLimiter() {}

    /** Leaves the connection just after the length of its request, from where Hadoop's reader can go on later. */
    private static final class NoRoom extends RuntimeException {
        private static final long serialVersionUID = 1;

        NoRoom() {
            super(null, null, false, false);
        }
    }

    private static final class TooLarge extends IOException {
        private static final long serialVersionUID = 1;

        TooLarge(int length, int largest) {
            super("An RPC request may have up to " + largest + " bytes (ipc.maximum.data.length), and this one has "
                    + Integer.toUnsignedString(length) + ".");
        }
    }

    /** Reads what has arrived, unless the caller has replies to read first. A negative result makes the server hang up. */
    public static int read(Connection connection, SelectionKey key) throws IOException, InterruptedException {
        SocketChannel channel = (SocketChannel) key.channel();
        if (!isServed(connection, channel)) {
            return channel.read(ByteBuffer.allocate(64 << 10));
        }
        if (ReplyLimiter.hasUnsent(connection)) {
            pause(key);
            return 0;
        }
        int count = -1;
        try {
            int read = connection.readAndProcess();
            // Such a request has been decrypted in part, and so cannot wait in its socket.
            count = ServerInternals.spansPackets(connection) && !BUDGET.makeRoom() ? -1 : read;
        } catch (NoRoom e) {
            pause(key);
            count = 0;
        } catch (TooLarge e) {
            refuse(connection, String.valueOf(e.getMessage()));
            count = 0;
        } finally {
            Load load = ServerInternals.setAside(connection);
            BUDGET.hold(connection, count >= 0 && load.bytes() > SMALL_REQUEST ? load : Load.NONE);
        }
        return count;
    }

    private static boolean isServed(Connection connection, SocketChannel channel) throws IOException {
        Boolean known = SERVED.get(connection);
        if (known != null) {
            return known;
        }
        Optional<String> refusal = BoundedServers.accountsOf(connection.getServer())
                .refusal((InetSocketAddress) channel.getLocalAddress(), (InetSocketAddress) channel.getRemoteAddress());
        refusal.ifPresentOrElse(reason -> refuse(connection, reason), () -> SERVED.put(connection, true));
        return refusal.isEmpty();
    }

    /** Comes between the length of a request and the setting aside of that much heap. */
    public static void admit(Connection connection, int length) throws IOException {
        checkLength(connection, length);
        if (length > SMALL_REQUEST && ServerInternals.arrived(connection) < length && !BUDGET.makeRoom()) {
            throw new NoRoom();
        }
    }

    /** A request inside an encrypted packet has a length of its own, which Hadoop does not check. */
    public static ByteBuffer allocateUnwrapped(int length, Connection connection) throws IOException {
        checkLength(connection, length);
        return ByteBuffer.allocate(length);
    }

    static void forget(Server server) {
        BUDGET.forget(connection -> connection.getServer().equals(server));
    }

    private static void checkLength(Connection connection, int length) throws TooLarge {
        int largest = ServerInternals.largestRequest(connection);
        if (length < 0 || length > largest) {
            throw new TooLarge(length, largest);
        }
    }

    private static void pause(SelectionKey key) {
        key.interestOps(0);
        SOON.execute(() -> key.interestOps(SelectionKey.OP_READ).selector().wakeup());
    }

    /**
     * The rest of the request is read and dropped, since hanging up on a caller who still writes would lose the reply.
     * Hadoop's clients would send it again after an IOException, but not after a YarnException.
     */
    private static void refuse(Connection connection, String reason) {
        LOG.warn("Refused {}: {}", connection, reason);
        SERVED.put(connection, false);
        ServerInternals.fail(connection, new YarnException(reason));
    }

    /** A caller whose bytes wait in the socket is not to blame: its reader is held up. */
    private static boolean evict(Connection connection) {
        if (ServerInternals.arrived(connection) > 0) {
            return false;
        }
        LOG.warn(
                "Hanging up on {}: its request has stalled for {} s, and others wait.",
                connection,
                STALL_TIMEOUT.toSeconds());
        ServerInternals.disconnect(connection);
        return true;
    }
}
