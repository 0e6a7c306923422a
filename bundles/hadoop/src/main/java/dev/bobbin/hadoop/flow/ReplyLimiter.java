package dev.bobbin.hadoop.flow;

import dev.bobbin.hadoop.flow.HeapBudget.Load;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.ipc.Server.Connection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Replies that callers have yet to read share a sixteenth of the heap. When that is taken, handlers that add to it wait. */
public final class ReplyLimiter {
    private static final Logger LOG = LoggerFactory.getLogger(ReplyLimiter.class);
    private static final long HEAP = Runtime.getRuntime().maxMemory();
    private static final Duration STALL_TIMEOUT = Duration.ofSeconds(10);
    private static final HeapBudget<Connection> BUDGET =
            new HeapBudget<>(HEAP / 16, STALL_TIMEOUT, System::nanoTime, ReplyLimiter::evict);
    private static final Semaphore LIST_BUILDERS = new Semaphore((int) Math.max(1, HEAP / (512 << 20)), true);

    private ReplyLimiter() {}

    /** Builds a reply that grows with the cluster, in its turn and once there is room for it. */
    public static <T> T list(Supplier<T> reply) throws IOException {
        try {
            LIST_BUILDERS.acquire();
            try {
                awaitRoom();
                return reply.get();
            } finally {
                LIST_BUILDERS.release();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The server is stopping");
        }
    }

    static void forget(Server server) {
        BUDGET.forget(connection -> connection.getServer().equals(server));
    }

    /** Counts what waits to be sent to a caller, and says whether anything does. */
    static boolean hasUnsent(Connection connection) {
        Load unsent = ServerInternals.unsent(connection);
        BUDGET.hold(connection, unsent);
        return unsent.bytes() > 0;
    }

    /** Polls, since Hadoop does not say when it has sent a reply. */
    static void awaitRoom() throws InterruptedException {
        while (BUDGET.isFull()) {
            BUDGET.holders().forEach(ReplyLimiter::hasUnsent);
            if (!BUDGET.makeRoom()) {
                Thread.sleep(20);
            }
        }
    }

    private static boolean evict(Connection connection) {
        LOG.warn(
                "Hanging up on {}: its replies have not been read for {} s, and the room for replies is full.",
                connection,
                STALL_TIMEOUT.toSeconds());
        ServerInternals.disconnect(connection);
        return true;
    }
}
