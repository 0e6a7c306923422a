package dev.bobbin.resourcemanager.token;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.daemon.Threads;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.port.DelegationTokens;
import dev.bobbin.resourcemanager.port.DelegationTokens.Renewable;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps alive the delegation tokens that applications bring, and cancels each after the last application that has it. Thread-safe. */
public final class DelegationTokenRenewer implements ClusterListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DelegationTokenRenewer.class);
    private static final long LONGEST_RETRY_MILLIS = 60_000;
    private static final long STORE_RETRY_MILLIS = 1000;
    private static final long SHORTEST_PAUSE_MILLIS = 200;

    private final DelegationTokens tokens;
    private final ApplicationStore store;
    private final boolean alwaysCancels;

    /** How long tokens outlast their application, for nodes to upload its logs with. */
    private final long graceMillis;

    private final ScheduledExecutorService pool;

    /** One thread, which takes the cluster's events in their order and alone uses the maps. */
    private final ScheduledExecutorService events = Threads.scheduledPool("token-events", 1);

    private final Map<ApplicationId, List<Renewal>> byApplication = new HashMap<>();
    private final Map<ApplicationId, Long> lastNeededMillis = new HashMap<>();
    private final Map<Renewable, Renewal> byToken = new HashMap<>();

    private static final class Renewal {
        final Renewable token;
        int holders;
        boolean mayBeCancelled = true;
        volatile boolean isOver;

        Renewal(Renewable token) {
            this.token = token;
        }
    }

    public DelegationTokenRenewer(
            DelegationTokens tokens, ApplicationStore store, ClusterSettings cluster, Settings settings) {
        this.tokens = tokens;
        this.store = store;
        alwaysCancels = settings.flag("yarn.resourcemanager.delegation-token.always-cancel", false);
        graceMillis = cluster.aggregatesLogs() ? cluster.nodeExpiry().toMillis() : 0;
        pool = Threads.scheduledPool("token-renewal", (int)
                settings.integer("yarn.resourcemanager.delegation-token-renewer.thread-count", 50, 1, 10_000));
    }

    /**
     * Renews a submission's tokens once, so that one which cannot be kept alive is refused now and not a day later.
     *
     * @throws KernelException if one cannot be read or renewed
     */
    public void verify(Submission submission) {
        List<Renewable> renewable;
        try {
            renewable = tokens.of(submission);
        } catch (IOException e) {
            throw new KernelException(KernelException.Fault.INVALID_REQUEST, String.valueOf(e.getMessage()));
        }
        for (Renewable token : renewable) {
            try {
                token.renew();
            } catch (IOException e) {
                throw new KernelException(
                        KernelException.Fault.INVALID_REQUEST,
                        "The ResourceManager cannot renew the " + token + ": " + e.getMessage());
            }
        }
    }

    @Override
    public void attemptStarted(AttemptId attempt, Submission submission) {
        events.execute(() -> byApplication.computeIfAbsent(submission.id(), id -> hold(submission)));
    }

    private List<Renewal> hold(Submission submission) {
        try {
            List<Renewal> held = tokens.of(submission).stream()
                    .map(token -> byToken.computeIfAbsent(token, this::begin))
                    .toList();
            boolean mayBeCancelled = alwaysCancels || tokens.mayBeCancelled(submission);
            for (Renewal renewal : held) {
                renewal.holders++;
                renewal.mayBeCancelled &= mayBeCancelled;
            }
            return held;
        } catch (IOException e) {
            LOG.warn("The tokens of {} will not be renewed: {}", submission.id(), e.getMessage());
            return List.of();
        }
    }

    private Renewal begin(Renewable token) {
        Renewal renewal = new Renewal(token);
        pool.execute(() -> renew(renewal, 0));
        return renewal;
    }

    /** Goes on until the issuer calls the token invalid, or grants it no more time. */
    private void renew(Renewal renewal, long expiry) {
        if (renewal.isOver) {
            return;
        }
        try {
            long next = renewal.token.renew();
            if (next > expiry) {
                long left = next - System.currentTimeMillis();
                schedule(() -> renew(renewal, next), Math.max(SHORTEST_PAUSE_MILLIS, left / 2));
            } else {
                LOG.warn(
                        "The {} has reached its maximum lifetime, and ends at {}",
                        renewal.token,
                        Instant.ofEpochMilli(next));
            }
        } catch (IOException e) {
            LOG.warn("Cannot renew the {}: {}", renewal.token, e.getMessage());
            long left = expiry == 0 ? Long.MAX_VALUE : expiry - System.currentTimeMillis();
            if (left > 0 && !(e instanceof DelegationTokens.InvalidTokenException)) {
                schedule(
                        () -> renew(renewal, expiry),
                        Math.max(SHORTEST_PAUSE_MILLIS, Math.min(LONGEST_RETRY_MILLIS, left / 2)));
            }
        }
    }

    @Override
    public void applicationEnded(ApplicationId application) {
        releaseLater(application, graceMillis);
    }

    /** Not before the end is durable: the next ResourceManager would go on with the application, and need its tokens. */
    private void releaseLater(ApplicationId application, long pauseMillis) {
        schedule(
                () -> {
                    try {
                        store.syncAfterEvent();
                        events.execute(() -> releaseUnlessNeeded(application));
                    } catch (KernelException e) {
                        releaseLater(application, STORE_RETRY_MILLIS);
                    }
                },
                pauseMillis);
    }

    /** A node has logs of the application left to upload, so its tokens last as if it had ended only now. */
    public void keepAlive(ApplicationId application) {
        long now = System.currentTimeMillis();
        events.execute(() -> {
            if (byApplication.containsKey(application)) {
                lastNeededMillis.put(application, now);
            }
        });
    }

    private void releaseUnlessNeeded(ApplicationId application) {
        Long lastNeeded = lastNeededMillis.remove(application);
        if (lastNeeded == null) {
            Stream.ofNullable(byApplication.remove(application))
                    .flatMap(List::stream)
                    .forEach(this::release);
        } else {
            releaseLater(application, lastNeeded + graceMillis - System.currentTimeMillis());
        }
    }

    private void release(Renewal renewal) {
        if (--renewal.holders > 0) {
            return;
        }
        byToken.remove(renewal.token);
        renewal.isOver = true;
        if (renewal.mayBeCancelled) {
            pool.execute(() -> cancel(renewal.token));
        }
    }

    private static void cancel(Renewable token) {
        try {
            token.cancel();
        } catch (IOException e) {
            LOG.warn("Cannot cancel the {}: {}", token, e.getMessage());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Each step logs its own failure.
    private void schedule(Runnable step, long pauseMillis) {
        pool.schedule(step, pauseMillis, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        events.shutdownNow();
        pool.shutdownNow();
    }
}
