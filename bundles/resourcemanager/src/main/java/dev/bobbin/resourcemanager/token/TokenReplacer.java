package dev.bobbin.resourcemanager.token;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.resourcemanager.membership.SystemCredentials;
import dev.bobbin.resourcemanager.port.DelegationTokens;
import dev.bobbin.resourcemanager.token.Renewals.Renewal;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Obtains {@link SystemCredentials} for each application that has no token for HDFS, or whose token is lost or near the end of
 * its maximum lifetime. Apart from {@link #current}, it is used on the thread of {@code events} alone.
 */
final class TokenReplacer {
    private static final Logger LOG = LoggerFactory.getLogger(TokenReplacer.class);
    private static final long RETRY_MILLIS = 60_000;

    private final DelegationTokens tokens;
    private final Renewals renewals;
    private final long marginMillis;
    private final Executor events;
    private final Executor pool;
    private final Map<ApplicationId, Client> clients = new HashMap<>();
    private final Map<ApplicationId, Payload> files = new HashMap<>();

    /** Its first version is the time, so that no node takes an earlier ResourceManager's credentials for these. */
    private volatile SystemCredentials current = new SystemCredentials(System.currentTimeMillis(), Map.of());

    private static final class Client {
        final ApplicationId id;
        final String user;

        /** Replaced ones too, since a node may be using them. */
        final List<Renewal> obtained = new ArrayList<>();

        List<Renewal> inUse;
        long dueAt;
        long notBefore;

        Client(ApplicationId id, String user, List<Renewal> inUse) {
            this.id = id;
            this.user = user;
            this.inUse = inUse;
        }
    }

    /** @param margin how long before the end of a token's maximum lifetime it is replaced */
    TokenReplacer(DelegationTokens tokens, Renewals renewals, Duration margin, Executor events, Executor pool) {
        this.tokens = tokens;
        this.renewals = renewals;
        this.marginMillis = margin.toMillis();
        this.events = events;
        this.pool = pool;
    }

    SystemCredentials current() {
        return current;
    }

    void add(ApplicationId id, String user, List<Renewal> brought) {
        Client client = new Client(
                id,
                user,
                brought.stream().filter(each -> each.token().isForHdfs()).toList());
        client.dueAt = client.inUse.isEmpty() ? 0 : firstEnd(client.inUse) - marginMillis;
        clients.put(id, client);
        replaceIfDue(client);
    }

    void remove(ApplicationId id) {
        Client client = clients.remove(id);
        if (client != null) {
            client.obtained.forEach(renewals::release);
        }
        if (files.remove(id) != null) {
            current = new SystemCredentials(current.version(), files);
        }
    }

    void replaceDue() {
        clients.values().forEach(this::replaceIfDue);
    }

    private void replaceIfDue(Client client) {
        long now = System.currentTimeMillis();
        if (now >= client.notBefore
                && (now >= client.dueAt || client.inUse.stream().anyMatch(Renewal::isLost))) {
            client.notBefore = Long.MAX_VALUE;
            pool.execute(() -> obtain(client));
        }
    }

    private void obtain(Client client) {
        try {
            DelegationTokens.Issued issued = tokens.obtain(client.user);
            events.execute(() -> adopt(client, issued));
        } catch (IOException e) {
            LOG.warn("Cannot obtain tokens for {} as a proxy of {}: {}", client.id, client.user, e.getMessage());
            events.execute(() -> {
                client.notBefore = System.currentTimeMillis() + RETRY_MILLIS;
                // So that no node waits for them.
                if (clients.containsKey(client.id) && !files.containsKey(client.id)) {
                    publish(client.id, Payload.EMPTY);
                }
            });
        }
    }

    private void adopt(Client client, DelegationTokens.Issued issued) {
        client.inUse = renewals.hold(issued.renewable(), true);
        if (!clients.containsKey(client.id)) {
            client.inUse.forEach(renewals::release);
            return;
        }
        LOG.info("Obtained for {}: {}", client.id, issued.renewable());
        client.obtained.addAll(client.inUse);
        long now = System.currentTimeMillis();
        long end = firstEnd(client.inUse);
        // A lifetime may be shorter than the margin.
        long halfLife = (end - now) / 2;
        client.dueAt = end - Math.min(marginMillis, halfLife);
        client.notBefore = now + Math.min(RETRY_MILLIS, halfLife);
        publish(client.id, issued.file());
    }

    private void publish(ApplicationId id, Payload file) {
        files.put(id, file);
        current = new SystemCredentials(current.version() + 1, files);
    }

    private static long firstEnd(List<Renewal> held) {
        return held.stream()
                .mapToLong(each -> each.token().renewableUntil())
                .min()
                .orElse(Long.MAX_VALUE);
    }
}
