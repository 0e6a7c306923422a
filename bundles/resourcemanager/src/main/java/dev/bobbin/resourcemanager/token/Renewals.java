package dev.bobbin.resourcemanager.token;

import dev.bobbin.resourcemanager.port.DelegationTokens.InvalidTokenException;
import dev.bobbin.resourcemanager.port.DelegationTokens.Renewable;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renews each token for as long as anyone holds it. One thread calls it, and a pool calls the issuers. */
final class Renewals {
    private static final Logger LOG = LoggerFactory.getLogger(Renewals.class);
    private static final long LONGEST_RETRY_MILLIS = 60_000;
    private static final long SHORTEST_PAUSE_MILLIS = 200;

    private final ScheduledExecutorService pool;
    private final Map<Renewable, Renewal> byToken = new HashMap<>();

    /** One token, however many hold it. */
    static final class Renewal {
        private final Renewable token;
        private int holders;
        private boolean mayBeCancelled = true;
        private volatile boolean isOver;
        private volatile boolean isLost;

        private Renewal(Renewable token) {
            this.token = token;
        }

        Renewable token() {
            return token;
        }

        /** Whether its issuer has refused it, or it has expired unrenewed. */
        boolean isLost() {
            return isLost;
        }
    }

    Renewals(ScheduledExecutorService pool) {
        this.pool = pool;
    }

    List<Renewal> hold(List<Renewable> tokens, boolean mayBeCancelled) {
        List<Renewal> held = tokens.stream()
                .map(token -> byToken.computeIfAbsent(token, this::begin))
                .toList();
        for (Renewal renewal : held) {
            renewal.holders++;
            renewal.mayBeCancelled &= mayBeCancelled;
        }
        return held;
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
                renewLater(renewal, next, (next - System.currentTimeMillis()) / 2);
            } else {
                LOG.warn(
                        "The {} has reached its maximum lifetime, and ends at {}",
                        renewal.token,
                        Instant.ofEpochMilli(next));
            }
        } catch (IOException e) {
            LOG.warn("Cannot renew the {}: {}", renewal.token, e.getMessage());
            long left = (expiry == 0 ? renewal.token.renewableUntil() : expiry) - System.currentTimeMillis();
            renewal.isLost = left <= 0 || e instanceof InvalidTokenException;
            if (!renewal.isLost) {
                renewLater(renewal, expiry, Math.min(LONGEST_RETRY_MILLIS, left / 2));
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It logs its own failure.
    private void renewLater(Renewal renewal, long expiry, long pauseMillis) {
        pool.schedule(
                () -> renew(renewal, expiry), Math.max(SHORTEST_PAUSE_MILLIS, pauseMillis), TimeUnit.MILLISECONDS);
    }

    void release(Renewal renewal) {
        if (--renewal.holders > 0) {
            return;
        }
        byToken.remove(renewal.token);
        renewal.isOver = true;
        if (renewal.mayBeCancelled && renewal.token.renewableUntil() > System.currentTimeMillis()) {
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
}
