package dev.bobbin.resourcemanager.token;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.daemon.Threads;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.membership.SystemCredentials;
import dev.bobbin.resourcemanager.membership.TokenKeeper;
import dev.bobbin.resourcemanager.port.DelegationTokens;
import dev.bobbin.resourcemanager.port.DelegationTokens.Renewable;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.token.Renewals.Renewal;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps alive the delegation tokens that applications bring, and cancels each after the last application that has it. Thread-safe. */
public final class DelegationTokenRenewer implements ClusterListener, TokenKeeper, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DelegationTokenRenewer.class);
    private static final long STORE_RETRY_MILLIS = 1000;

    private final DelegationTokens tokens;
    private final ApplicationStore store;
    private final boolean alwaysCancels;

    /** How long tokens outlast their application, for nodes to upload its logs with. */
    private final long graceMillis;

    private final ScheduledExecutorService pool;

    /** Apart from {@link #pool}, so that submissions for an issuer that hangs cannot let other tokens expire. */
    private final ExecutorService firstRenewals;

    private final Duration timeout;

    /** One thread, which takes the cluster's events in their order and alone uses what follows. */
    private final ScheduledExecutorService events = Threads.scheduledPool("token-events", 1);

    private final Renewals renewals;
    private final Optional<TokenReplacer> replacer;
    private final Map<ApplicationId, List<Renewal>> byApplication = new HashMap<>();
    private final Map<ApplicationId, Long> lastNeededMillis = new HashMap<>();

    public DelegationTokenRenewer(
            DelegationTokens tokens, ApplicationStore store, ClusterSettings cluster, Settings settings) {
        this.tokens = tokens;
        this.store = store;
        alwaysCancels = settings.flag("yarn.resourcemanager.delegation-token.always-cancel", false);
        graceMillis = cluster.aggregatesLogs() ? cluster.nodeExpiry().toMillis() : 0;
        pool = Threads.scheduledPool("token-renewal", threads(settings));
        firstRenewals = Threads.pool("token-check", threads(settings));
        timeout = timeout(settings);
        renewals = new Renewals(pool);
        Duration margin = margin(settings);
        replacer = settings.flag("yarn.resourcemanager.proxy-user-privileges.enabled", false)
                ? Optional.of(new TokenReplacer(tokens, renewals, margin, events, pool))
                : Optional.empty();
        replacer.ifPresent(it -> Threads.repeat(events, Duration.ofSeconds(1), it::replaceDue));
    }

    /** Reads the numbers that the constructor does. */
    public static void check(Settings settings) {
        threads(settings);
        margin(settings);
        timeout(settings);
    }

    private static Duration timeout(Settings settings) {
        return settings.millis("yarn.resourcemanager.delegation-token-renewer.thread-timeout", Duration.ofSeconds(60));
    }

    private static int threads(Settings settings) {
        return (int) settings.integer("yarn.resourcemanager.delegation-token-renewer.thread-count", 50, 1, 10_000);
    }

    private static Duration margin(Settings settings) {
        return settings.millis("yarn.resourcemanager.system-credentials.valid-time-remaining", Duration.ofHours(3));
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
                renewInTime(token);
            } catch (IOException e) {
                throw new KernelException(
                        KernelException.Fault.INVALID_REQUEST,
                        "The ResourceManager cannot renew the " + token + ": " + e.getMessage());
            }
        }
    }

    private void renewInTime(Renewable token) throws IOException {
        Future<Long> renewal = firstRenewals.submit(token::renew);
        try {
            renewal.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw new IOException(e.getCause() == null ? null : e.getCause().getMessage(), e);
        } catch (TimeoutException e) {
            throw new IOException("its issuer did not answer in " + timeout.toMillis() + " ms", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("it is stopping", e);
        } finally {
            renewal.cancel(true);
        }
    }

    @Override
    public void attemptStarted(AttemptId attempt, Submission submission) {
        events.execute(() -> byApplication.computeIfAbsent(submission.id(), id -> hold(submission)));
    }

    private List<Renewal> hold(Submission submission) {
        List<Renewal> held = renewals.hold(brought(submission), alwaysCancels || tokens.mayBeCancelled(submission));
        replacer.ifPresent(it -> it.add(submission.id(), submission.user(), held));
        return held;
    }

    private List<Renewable> brought(Submission submission) {
        try {
            return tokens.of(submission);
        } catch (IOException e) {
            LOG.warn("The tokens of {} will not be renewed: {}", submission.id(), e.getMessage());
            return List.of();
        }
    }

    @Override
    public SystemCredentials systemCredentials() {
        return replacer.map(TokenReplacer::current).orElse(SystemCredentials.NONE);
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

    @Override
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
                    .forEach(renewals::release);
            replacer.ifPresent(it -> it.remove(application));
        } else {
            releaseLater(application, lastNeeded + graceMillis - System.currentTimeMillis());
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
        firstRenewals.shutdownNow();
    }
}
