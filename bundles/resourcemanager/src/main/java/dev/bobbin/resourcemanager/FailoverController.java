package dev.bobbin.resourcemanager;

import dev.bobbin.daemon.store.LeaderElection;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when one of several ResourceManagers is the active one: while it holds the claim on their store. Thread-safe. */
final class FailoverController implements AutoCloseable {
    /** After a failure to take over, so that one who cannot lead leaves room for one who can. */
    static final Duration BACKOFF = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(FailoverController.class);

    /** The ResourceManager under control. */
    interface Manager {
        /** Keeps up with the shared store, and throws if a takeover would fail. */
        void prepare() throws IOException;

        /** Has callers wait for a takeover that may be near, until the result is closed. It may be called on any thread. */
        Closeable expectTakeOver();

        /** Claims the store and starts to serve. A failure leaves it a standby. */
        Leadership takeOver() throws IOException;
    }

    /** A time as the active ResourceManager. Closing it gives up the claim. */
    interface Leadership extends AutoCloseable {
        /** Whether the store is known to be its own. One that is in doubt may come to be held again. */
        boolean isHeld();

        /** Whether its claim is gone for good. */
        boolean isLost();

        /** Whether its kernel has stopped. */
        boolean hasFailed();

        /** Why the store takes no writes. */
        Optional<String> storeFault();

        /** Copies to the store the files that changed without an administrator's call, as by the guard or a plugin folder. */
        void share() throws IOException;

        @Override
        void close();
    }

    private final String id;
    private final boolean isAutomatic;
    private final LeaderElection election;
    private final Manager manager;
    private final Runnable checkSoon;
    private final LongSupplier nanoTime;

    private volatile @Nullable Leadership leadership;
    private volatile Optional<String> lastFailure = Optional.empty();

    /** What its last check as a standby found in the way of a takeover. */
    private volatile Optional<String> obstacle;

    private boolean isCandidate;
    private long retryAt;
    private boolean isClosed;

    FailoverController(
            String id,
            boolean isAutomatic,
            LeaderElection election,
            Manager manager,
            Runnable checkSoon,
            LongSupplier nanoTime) {
        this.id = id;
        this.isAutomatic = isAutomatic;
        this.election = election;
        this.manager = manager;
        this.checkSoon = checkSoon;
        this.nanoTime = nanoTime;
        obstacle = Optional.of("The ResourceManager " + id + " has not reached ZooKeeper yet.");
        retryAt = nanoTime.getAsLong();
    }

    /** Takes over or steps down, if the election or the state of this ResourceManager calls for it. */
    synchronized void check() {
        Leadership current = leadership;
        try {
            if (current == null) {
                prepare();
                if (election.isElected() && nanoTime.getAsLong() - retryAt >= 0) {
                    become(true);
                }
            } else if (current.isLost() || current.hasFailed()) {
                become(false);
            } else {
                current.share();
            }
        } catch (IOException e) {
            LOG.debug("Will try again: {}", e.getMessage());
        }
    }

    /** Returns once it is active, or standing by. */
    synchronized void become(boolean active) throws IOException {
        if (isClosed || active == (leadership != null)) {
            return;
        }
        if (active) {
            takeOver();
        } else {
            stepDown();
            LOG.info("The ResourceManager {} is a standby", id);
            setCandidate(false);
            checkSoon.run();
        }
    }

    private void takeOver() throws IOException {
        prepare();
        if (obstacle.isPresent()) {
            throw new IOException(obstacle.get());
        }
        try {
            leadership = manager.takeOver();
            lastFailure = Optional.empty();
            LOG.info("The ResourceManager {} is active", id);
        } catch (IOException | RuntimeException e) {
            String cause = "The ResourceManager " + id + " has failed to take over: " + e.getMessage();
            LOG.error("{}", cause);
            // A broken connection says nothing of the next attempt.
            lastFailure = election.isConnected() ? Optional.of(cause) : Optional.empty();
            retryAt = nanoTime.getAsLong() + BACKOFF.toNanos();
            setCandidate(false);
            throw new IOException(cause, e);
        }
    }

    private void stepDown() {
        Leadership last = leadership;
        leadership = null;
        if (last != null) {
            last.close();
        }
    }

    /** Only one that could take over stands for election. */
    private void prepare() throws IOException {
        Optional<String> found = Optional.empty();
        try {
            manager.prepare();
        } catch (IOException | RuntimeException e) {
            found = Optional.of("The ResourceManager " + id + " could not take over: " + e.getMessage());
        }
        if (!found.equals(obstacle)) {
            found.ifPresentOrElse(LOG::warn, () -> LOG.info("The ResourceManager {} is ready to take over", id));
        }
        obstacle = found;
        setCandidate(found.isEmpty());
    }

    /** A candidate joins the line at the back. */
    private void setCandidate(boolean stands) throws IOException {
        if (isAutomatic && stands != isCandidate) {
            isCandidate = stands;
            if (stands) {
                election.stand(manager::expectTakeOver);
            } else {
                election.withdraw();
            }
        }
    }

    boolean isActive() {
        Leadership current = leadership;
        return current != null && current.isHeld();
    }

    /** Why it could not be made active now. */
    Optional<String> problem() {
        Leadership current = leadership;
        if (current == null) {
            return obstacle.or(() -> lastFailure);
        }
        return election.isConnected() && current.isHeld()
                ? current.storeFault()
                : Optional.of("The ResourceManager " + id + " has no connection to ZooKeeper.");
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        stepDown();
    }
}
