package dev.bobbin.store.zookeeper;

import dev.bobbin.daemon.Threads;
import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.store.zookeeper.WatchLink.Notice;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A candidate's side of the {@link WatchLink}. It watches whoever leads, on a thread of its own. */
final class LeaderWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderWatch.class);
    private static final Duration PAUSE = Duration.ofMillis(500);

    /** How long it expects to be elected after the leader has gone. */
    private static final Duration ELECTION = Duration.ofSeconds(2);

    private final Znodes znodes;
    private final StoreTrust trust;
    private final BooleanSupplier isElected;
    private final Supplier<? extends Closeable> onDoubt;
    private final Thread thread = Threads.named("leader-watch").newThread(this::run);
    private Optional<Notice> watched = Optional.empty();
    private Optional<Notice> unreachable = Optional.empty();
    private long promisedUntil;
    private volatile boolean isClosed;

    /** See {@link LeaderElection#stand} for {@code onDoubt}. */
    LeaderWatch(Znodes znodes, StoreTrust trust, BooleanSupplier isElected, Supplier<? extends Closeable> onDoubt) {
        this.znodes = znodes;
        this.trust = trust;
        this.isElected = isElected;
        this.onDoubt = onDoubt;
        thread.start();
    }

    private void run() {
        try {
            while (!isClosed) {
                try {
                    if (!isElected.getAsBoolean()) {
                        watch();
                    }
                } catch (IOException e) {
                    LOG.debug("The active ResourceManager is not watched: {}", e.toString());
                }
                Thread.sleep(PAUSE.toMillis());
            }
        } catch (InterruptedException e) {
            LOG.debug("The watch has ended");
        }
    }

    @SuppressWarnings("try") // What the doubt calls for is only held.
    private void watch() throws IOException, InterruptedException {
        Optional<WatchLink> link = trust.key().map(key -> new WatchLink(znodes.settings(), key));
        Optional<Notice> notice = link.isEmpty()
                ? Optional.empty()
                : znodes.data(znodes.settings().watchPath()).flatMap(link.get()::open);
        if (notice.isEmpty() || znodes.data(notice.get().latchPath()).isEmpty()) {
            return;
        }
        byte[] permit = WatchLink.nonce();
        if (promiseUntilBroken(link.orElseThrow(), notice.get(), permit)) {
            try (Closeable readiness = onDoubt.get()) {
                settle(notice.get(), link.orElseThrow().permitPath(permit));
            }
        }
    }

    /** Returns whether a link that stood was closed from the other side. Silence is left to the leader's session. */
    private boolean promiseUntilBroken(WatchLink link, Notice leader, byte[] permit) {
        int promises = 0;
        try (Socket socket = connect(leader)) {
            socket.getOutputStream().write(permit);
            while (true) {
                byte[] challenge = WatchLink.read(socket, WatchLink.NONCE_BYTES);
                promisedUntil = System.nanoTime() + leader.promise().toNanos();
                socket.getOutputStream().write(link.signature(permit, challenge));
                // The second challenge comes with the permit in place.
                if (++promises == 2 && !watched.equals(Optional.of(leader))) {
                    watched = Optional.of(leader);
                    LOG.info("This standby watches the active ResourceManager at {}:{}", leader.host(), leader.port());
                }
            }
        } catch (IOException e) {
            if (promises == 0 && !isClosed && !unreachable.equals(Optional.of(leader))) {
                unreachable = Optional.of(leader);
                LOG.warn(
                        "The active ResourceManager cannot be watched at {}:{} (bobbin.failover.watch-port), so its death would go unnoticed until its session ends: {}",
                        leader.host(),
                        leader.port(),
                        e.toString());
            }
            return promises > 0 && !isClosed && !(e instanceof SocketTimeoutException);
        }
    }

    private void settle(Notice leader, String permitPath) throws IOException, InterruptedException {
        if (znodes.data(permitPath).isPresent()) {
            TimeUnit.NANOSECONDS.sleep(promisedUntil - System.nanoTime());
        }
        if (answers(leader)) {
            return;
        }
        if (promisedUntil - System.nanoTime() <= 0) {
            depose(leader, permitPath);
        }
        Thread.sleep(ELECTION.toMillis());
        while (isElected.getAsBoolean()) {
            Thread.sleep(PAUSE.toMillis());
        }
    }

    private void depose(Notice leader, String permitPath) throws IOException {
        znodes.call(() -> {
            try {
                znodes.client().multi(List.of(Op.delete(permitPath, -1), Op.delete(leader.latchPath(), -1)));
                LOG.warn("The active ResourceManager at {} has gone, and is taken out of the election", leader.host());
            } catch (KeeperException.NoNodeException e) {
                LOG.debug("The active ResourceManager has taken its permit back, or has left the election");
            }
            return true;
        });
    }

    /** The port of one that is paused or slow still does. */
    private boolean answers(Notice leader) {
        try (Socket socket = connect(leader)) {
            return socket.isConnected();
        } catch (IOException e) {
            return false;
        }
    }

    /** A channel's socket, which an interruption closes. */
    private Socket connect(Notice leader) throws IOException {
        Socket socket = SocketChannel.open().socket();
        try {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout((int) znodes.settings().timeout().toMillis());
            socket.connect(new InetSocketAddress(leader.host(), leader.port()), leader.patienceMillis());
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    @Override
    public void close() {
        isClosed = true;
        thread.interrupt();
    }
}
