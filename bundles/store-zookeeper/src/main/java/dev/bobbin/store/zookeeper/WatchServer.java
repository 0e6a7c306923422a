package dev.bobbin.store.zookeeper;

import dev.bobbin.daemon.Threads;
import dev.bobbin.daemon.net.ServerSockets;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The leader's side of each {@link WatchLink}. Thread-safe. */
final class WatchServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WatchServer.class);
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final int MAX_LINKS = 16;

    private final Znodes znodes;
    private final WatchLink link;
    private final Fence fence;
    private final ServerSocketChannel port;
    private final WatchLink.Notice notice;
    private final Semaphore links = new Semaphore(MAX_LINKS);
    private final ExecutorService threads = Threads.pool("leader-watch", 1 + MAX_LINKS);

    /** When the promise ends, for each permit that may exist. */
    private final Map<String, Long> promises = new ConcurrentHashMap<>();

    /** Takes the port, and admits nobody before {@link #start}. */
    WatchServer(Znodes znodes, StoreKey key, Fence fence, InetSocketAddress address, String host, String latchPath)
            throws IOException {
        this.znodes = znodes;
        this.link = new WatchLink(znodes.settings(), key);
        this.fence = fence;
        port = ServerSockets.listen(address, MAX_LINKS);
        notice = link.notice(host, port.socket().getLocalPort(), latchPath);
    }

    /** Tells the standbys where to find it. */
    void start() throws IOException {
        String path = znodes.settings().watchPath();
        znodes.call(() -> znodes.curator().create().orSetData().forPath(path, link.seal(notice)));
        threads.execute(this::accept);
    }

    /**
     * Whether no standby can have deposed the leader. A promise that has run out is soon renewed or made needless, so this waits for that
     * while the fence is held.
     */
    boolean isUndisputed() {
        while (!arePromisesRunning()) {
            if (!fence.isHeld() || !port.isOpen() || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
        return true;
    }

    private boolean arePromisesRunning() {
        for (long end : promises.values()) {
            if (end - System.nanoTime() <= 0) {
                return false;
            }
        }
        return true;
    }

    private void accept() {
        while (port.isOpen()) {
            try {
                Socket socket = port.accept().socket();
                if (links.tryAcquire()) {
                    threads.execute(() -> serve(socket));
                } else {
                    socket.close();
                }
            } catch (IOException | RejectedExecutionException e) {
                LOG.debug("No standby was accepted: {}", e.toString());
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setSoTimeout(notice.patienceMillis());
            socket.setTcpNoDelay(true);
            byte[] permit = WatchLink.read(socket, WatchLink.NONCE_BYTES);
            long end = obtainPromise(socket, permit);
            if (promises.putIfAbsent(link.permitPath(permit), end) == null) {
                permit(socket, permit);
            }
        } catch (IOException e) {
            LOG.debug("The link to {} has ended: {}", socket.getRemoteSocketAddress(), e.toString());
        } finally {
            links.release();
        }
    }

    /** Keeps a permit in place for as long as promises come. */
    private void permit(Socket socket, byte[] permit) throws IOException {
        String path = link.permitPath(permit);
        try {
            fence.transact(
                    List.of(Op.create(path, new byte[0], znodes.settings().aclsOrOpen(), CreateMode.EPHEMERAL)));
            while (port.isOpen()) {
                promises.put(path, obtainPromise(socket, permit));
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        } finally {
            takeBack(path);
        }
    }

    /** Returns when it ends. It counts from before the challenge, and the standby's from after. */
    private long obtainPromise(Socket socket, byte[] permit) throws IOException {
        long sent = System.nanoTime();
        byte[] challenge = WatchLink.nonce();
        socket.getOutputStream().write(challenge);
        if (!MessageDigest.isEqual(
                WatchLink.read(socket, WatchLink.SIGNATURE_BYTES), link.signature(permit, challenge))) {
            throw new IOException("It does not have the store's key");
        }
        return sent + notice.promise().toNanos();
    }

    /** If the claim still stands once the permit is gone, that has not been used. */
    private void takeBack(String path) {
        do {
            try {
                znodes.call(
                        () -> znodes.curator().delete().quietly().guaranteed().forPath(path));
                fence.transact(List.of());
                promises.remove(path);
                return;
            } catch (IOException e) {
                LOG.debug("A permit has not been taken back: {}", e.getMessage());
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        } while (port.isOpen());
    }

    @Override
    public void close() throws IOException {
        port.close();
        Threads.drain(threads, notice.promise());
    }
}
