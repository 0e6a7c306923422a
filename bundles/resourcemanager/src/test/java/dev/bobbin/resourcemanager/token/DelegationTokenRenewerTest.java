package dev.bobbin.resourcemanager.token;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.resourcemanager.ClusterFixture;
import dev.bobbin.resourcemanager.port.DelegationTokens;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each application has a token of its own. */
class DelegationTokenRenewerTest implements DelegationTokens {
    private static final Duration WEEK = Duration.ofDays(7);
    private static final Map<String, String> AS_PROXY =
            Map.of("yarn.resourcemanager.proxy-user-privileges.enabled", "true");

    private final Set<Object> cancelled = ConcurrentHashMap.newKeySet();
    private final Map<ApplicationId, List<Renewable>> brought = new ConcurrentHashMap<>();
    private final Queue<Renewable> toIssue = new ConcurrentLinkedQueue<>();

    private record Token(Object name, long renewableUntil, boolean isValid, Consumer<Object> onCancel)
            implements Renewable {
        @Override
        public long renew() throws IOException {
            if (!isValid) {
                throw new InvalidTokenException("It has expired", new IOException());
            }
            return Math.min(
                    renewableUntil,
                    System.currentTimeMillis() + Duration.ofDays(1).toMillis());
        }

        @Override
        public void cancel() {
            onCancel.accept(name);
        }

        @Override
        public boolean isForHdfs() {
            return true;
        }
    }

    private Token token(Object name, Duration lifetime) {
        return new Token(name, System.currentTimeMillis() + lifetime.toMillis(), true, cancelled::add);
    }

    @Override
    public List<Renewable> of(Submission submission) {
        return brought.getOrDefault(submission.id(), List.of(token(submission.id(), WEEK)));
    }

    @Override
    public Issued obtain(String user) throws IOException {
        if (!(toIssue.poll() instanceof Token token)) {
            throw new IOException("yarn may not impersonate " + user);
        }
        return new Issued(List.of(token), new Payload((token.name() + " of " + user).getBytes(UTF_8)));
    }

    private static DelegationTokenRenewer renewer(DelegationTokens tokens, ClusterFixture running) {
        return new DelegationTokenRenewer(tokens, running.store, running.settings, running.configuration.settings());
    }

    private ApplicationId start(ClusterFixture running, DelegationTokenRenewer renewer, Renewable... tokens) {
        Submission submission = running.newSubmission();
        brought.put(submission.id(), List.of(tokens));
        renewer.attemptStarted(new AttemptId(submission.id(), 1), submission);
        return submission.id();
    }

    private static void awaitFile(DelegationTokenRenewer renewer, ApplicationId application, String content) {
        await().atMost(Duration.ofSeconds(30))
                .until(() -> Optional.ofNullable(
                                renewer.systemCredentials().files().get(application))
                        .filter(file -> new String(file.bytes(), UTF_8).equals(content))
                        .isPresent());
    }

    @Test
    void aSubmissionIsRefusedIfItsIssuerDoesNotAnswer(@TempDir Path conf) throws IOException {
        record Silent(long renewableUntil, boolean isForHdfs) implements Renewable {
            @Override
            public long renew() throws IOException {
                try {
                    return new SynchronousQueue<Long>().take();
                } catch (InterruptedException e) {
                    throw new IOException(e);
                }
            }

            @Override
            public void cancel() {}
        }
        try (ClusterFixture running = new ClusterFixture(
                        conf, Map.of("yarn.resourcemanager.delegation-token-renewer.thread-timeout", "50ms"));
                DelegationTokenRenewer renewer = renewer(this, running)) {
            Submission submission = running.newSubmission();
            brought.put(submission.id(), List.of(new Silent(Long.MAX_VALUE, true)));

            assertThatThrownBy(() -> renewer.verify(submission)).hasMessageContaining("did not answer in 50 ms");
        }
    }

    @Test
    void newTokensAreObtainedOnlyWhereThoseBroughtWillNotDo(@TempDir Path conf) throws IOException {
        try (ClusterFixture running = new ClusterFixture(conf, AS_PROXY);
                DelegationTokenRenewer renewer = renewer(this, running)) {
            long version = renewer.systemCredentials().version();
            ApplicationId young = start(running, renewer, token("young", WEEK));

            toIssue.add(token("first", WEEK));
            ApplicationId old = start(running, renewer, token("old", Duration.ofHours(2)));
            awaitFile(renewer, old, "first of ada");

            toIssue.add(token("second", WEEK));
            awaitFile(
                    renewer,
                    start(running, renewer, new Token("lost", Long.MAX_VALUE, false, cancelled::add)),
                    "second of ada");

            ApplicationId refused = start(running, renewer);
            awaitFile(renewer, refused, "");

            assertThat(renewer.systemCredentials().files()).doesNotContainKey(young);
            assertThat(renewer.systemCredentials().version()).isEqualTo(version + 3);
            renewer.applicationEnded(old);
            await().atMost(Duration.ofSeconds(30)).until(() -> cancelled.equals(Set.of("old", "first")));
            await().until(() -> !renewer.systemCredentials().files().containsKey(old));
        }
    }

    @Test
    void obtainedTokensAreReplacedInTheirTurn(@TempDir Path conf) throws IOException {
        try (ClusterFixture running = new ClusterFixture(conf, AS_PROXY);
                DelegationTokenRenewer renewer = renewer(this, running)) {
            toIssue.addAll(List.of(token("brief", Duration.ofSeconds(1)), token("lasting", WEEK)));

            awaitFile(renewer, start(running, renewer), "lasting of ada");
        }
    }

    @Override
    public boolean mayBeCancelled(Submission submission) {
        return true;
    }

    @Test
    void aTokenLastsForAsLongAsANodeAsksForIt(@TempDir Path conf) throws IOException {
        Map<String, String> site =
                Map.of("yarn.log-aggregation-enable", "true", "yarn.nm.liveness-monitor.expiry-interval-ms", "3000");
        try (ClusterFixture running = new ClusterFixture(conf, site);
                DelegationTokenRenewer renewer = renewer(this, running)) {
            Submission uploading = running.newSubmission();
            Submission done = running.newSubmission();
            for (Submission submission : List.of(uploading, done)) {
                renewer.attemptStarted(new AttemptId(submission.id(), 1), submission);
                renewer.applicationEnded(submission.id());
            }

            await().atMost(Duration.ofSeconds(30)).until(() -> {
                renewer.keepAlive(uploading.id());
                return cancelled.contains(done.id());
            });
            assertThat(cancelled).doesNotContain(uploading.id());
            await().atMost(Duration.ofSeconds(30)).until(() -> cancelled.contains(uploading.id()));
        }
    }
}
