package dev.bobbin.resourcemanager.token;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.resourcemanager.ClusterFixture;
import dev.bobbin.resourcemanager.port.DelegationTokens;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each application has a token of its own. */
class DelegationTokenRenewerTest implements DelegationTokens {
    private final Set<ApplicationId> cancelled = ConcurrentHashMap.newKeySet();

    @Override
    public List<Renewable> of(Submission submission) {
        return List.of(new Renewable() {
            @Override
            public long renew() {
                return System.currentTimeMillis() + Duration.ofDays(1).toMillis();
            }

            @Override
            public void cancel() {
                cancelled.add(submission.id());
            }
        });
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
                DelegationTokenRenewer renewer = new DelegationTokenRenewer(
                        this, running.store, running.settings, running.configuration.settings())) {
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
