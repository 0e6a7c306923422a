package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.SecretManager;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenIdentifier;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps alive the delegation tokens that applications bring, such as those for HDFS, and cancels each after the last that has it. Thread-safe. */
public final class TokenRenewals implements ClusterListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TokenRenewals.class);
    private static final long LONGEST_RETRY_MILLIS = 60_000;
    private static final long STORE_RETRY_MILLIS = 1000;
    private static final long SHORTEST_PAUSE_MILLIS = 200;

    private final YarnConfiguration hadoop;
    private final ApplicationStore archive;
    private final Duration afterlife;
    private final ScheduledThreadPoolExecutor pool;

    /** Takes the kernel's events in their order. */
    private final ScheduledThreadPoolExecutor clerk;

    // The clerk's alone.
    private final Map<ApplicationId, List<Lease>> byApplication = new HashMap<>();
    private final Map<ApplicationId, Long> lastNeededMillis = new HashMap<>();
    private final Map<Token<?>, Lease> leases = new HashMap<>();

    private static final class Lease {
        final Token<?> token;
        int holders;
        boolean mayBeCancelled = true;
        volatile boolean isOver;

        Lease(Token<?> token) {
            this.token = token;
        }
    }

    public TokenRenewals(KernelSettings kernel, Settings settings, YarnConfiguration hadoop, ApplicationStore archive) {
        this.archive = archive;
        this.hadoop = new YarnConfiguration(hadoop);
        // A submitter waits for the first renewal, and later ones are tried again here.
        this.hadoop.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY, 0);
        this.hadoop.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SOCKET_TIMEOUTS_KEY, 0);
        this.hadoop.setInt(CommonConfigurationKeys.IPC_CLIENT_RPC_TIMEOUT_KEY, 60_000);
        // Nodes upload an application's logs with its tokens, after its end.
        afterlife = kernel.aggregatesLogs() ? kernel.nodeExpiry() : Duration.ZERO;
        pool = threads("token-renewal", (int)
                settings.integer("yarn.resourcemanager.delegation-token-renewer.thread-count", 50, 1, 10_000));
        clerk = threads("token-clerk", 1);
    }

    private static ScheduledThreadPoolExecutor threads(String name, int count) {
        ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(
                count, HadoopContext.threads(name), new ThreadPoolExecutor.DiscardPolicy());
        threads.setKeepAliveTime(1, TimeUnit.MINUTES);
        threads.allowCoreThreadTimeOut(true);
        return threads;
    }

    /** Renews a submission's tokens once, so that one which cannot be kept alive is refused now and not a day later. */
    public void verify(SubmissionContext plan) throws YarnException, IOException {
        for (Token<?> token : renewable(plan)) {
            try {
                renew(token);
            } catch (IOException e) {
                throw new YarnException(
                        "The ResourceManager cannot renew the " + describe(token) + ": " + Causes.summary(e));
            }
        }
    }

    /** A token that names no renewer is one that its owner does not want renewed. */
    private static List<Token<?>> renewable(SubmissionContext plan) throws IOException {
        List<Token<?>> tokens = new ArrayList<>();
        for (Token<?> token : plan.credentials().getAllTokens()) {
            if (token.isManaged()
                    && !(token.decodeIdentifier() instanceof AbstractDelegationTokenIdentifier identifier
                            && identifier.getRenewer().getLength() == 0)) {
                tokens.add(token);
            }
        }
        return tokens;
    }

    @Override
    public void attemptStarted(AttemptId attempt, Submission submission) {
        clerk.execute(
                () -> byApplication.computeIfAbsent(submission.id(), id -> hold(SubmissionContext.of(submission))));
    }

    private List<Lease> hold(SubmissionContext plan) {
        try {
            List<Lease> held = renewable(plan).stream()
                    .map(token -> leases.computeIfAbsent(token, this::begin))
                    .toList();
            for (Lease lease : held) {
                lease.holders++;
                lease.mayBeCancelled &= plan.context().getCancelTokensWhenComplete()
                        || hadoop.getBoolean(YarnConfiguration.RM_DELEGATION_TOKEN_ALWAYS_CANCEL, false);
            }
            return held;
        } catch (IOException e) {
            LOG.warn(
                    "The tokens of {} will not be renewed: {}",
                    Ids.of(plan.context().getApplicationId()),
                    Causes.summary(e));
            return List.of();
        }
    }

    private Lease begin(Token<?> token) {
        Lease lease = new Lease(token);
        pool.execute(() -> keepAlive(lease, 0));
        return lease;
    }

    /** Goes on until the issuer calls the token invalid, or grants it no more time. */
    @SuppressWarnings("FutureReturnValueIgnored") // Each step logs its own failure.
    private void keepAlive(Lease lease, long expiry) {
        if (lease.isOver) {
            return;
        }
        try {
            long next = renew(lease.token);
            long left = next - System.currentTimeMillis();
            if (next > expiry) {
                pool.schedule(
                        () -> keepAlive(lease, next), Math.max(SHORTEST_PAUSE_MILLIS, left / 2), TimeUnit.MILLISECONDS);
            } else {
                LOG.warn(
                        "The {} has reached its maximum lifetime, and ends at {}",
                        describe(lease.token),
                        Instant.ofEpochMilli(next));
            }
        } catch (IOException e) {
            LOG.warn("Cannot renew the {}: {}", describe(lease.token), Causes.summary(e));
            long left = expiry == 0 ? Long.MAX_VALUE : expiry - System.currentTimeMillis();
            if (left > 0 && !(e instanceof SecretManager.InvalidToken)) {
                pool.schedule(
                        () -> keepAlive(lease, expiry),
                        Math.max(SHORTEST_PAUSE_MILLIS, Math.min(LONGEST_RETRY_MILLIS, left / 2)),
                        TimeUnit.MILLISECONDS);
            }
        }
    }

    @Override
    public void applicationEnded(ApplicationId application) {
        releaseLater(application, afterlife.toMillis());
    }

    /** Not before the end is durable: the next ResourceManager would go on with the application, and need its tokens. */
    @SuppressWarnings("FutureReturnValueIgnored") // It throws nothing.
    private void releaseLater(ApplicationId application, long pauseMillis) {
        pool.schedule(
                () -> {
                    try {
                        archive.syncAfterEvent();
                        clerk.execute(() -> releaseUnlessNeeded(application));
                    } catch (KernelException e) {
                        releaseLater(application, STORE_RETRY_MILLIS);
                    }
                },
                pauseMillis,
                TimeUnit.MILLISECONDS);
    }

    /** A node has logs of the application left to upload, so its tokens last as if it had ended only now. */
    public void stillNeeded(ApplicationId application) {
        long now = System.currentTimeMillis();
        clerk.execute(() -> {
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
            releaseLater(application, lastNeeded + afterlife.toMillis() - System.currentTimeMillis());
        }
    }

    private void release(Lease lease) {
        if (--lease.holders > 0) {
            return;
        }
        leases.remove(lease.token);
        lease.isOver = true;
        if (lease.mayBeCancelled) {
            pool.execute(() -> cancel(lease.token));
        }
    }

    private long renew(Token<?> token) throws IOException {
        return asDaemon(() -> token.renew(hadoop));
    }

    private void cancel(Token<?> token) {
        try {
            asDaemon(() -> {
                token.cancel(hadoop);
                return true;
            });
        } catch (IOException e) {
            LOG.warn("Cannot cancel the {}: {}", describe(token), Causes.summary(e));
        }
    }

    private static <T> T asDaemon(PrivilegedExceptionAction<T> action) throws IOException {
        try {
            return UserGroupInformation.getLoginUser().doAs(action);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The ResourceManager is stopping");
        } catch (RuntimeException | LinkageError e) {
            throw new IOException(e);
        }
    }

    private static String describe(Token<?> token) {
        return token.getKind() + " for " + token.getService();
    }

    @Override
    public void close() {
        clerk.shutdownNow();
        pool.shutdownNow();
    }
}
