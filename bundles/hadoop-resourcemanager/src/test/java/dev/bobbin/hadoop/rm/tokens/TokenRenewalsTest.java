package dev.bobbin.hadoop.rm.tokens;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenRenewer;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationSubmissionContextProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenRenewalsTest {
    private static final Text KIND = new Text("TEST_TOKEN");
    private static final Set<String> CANCELLED = ConcurrentHashMap.newKeySet();

    /** Hadoop finds it through {@code META-INF/services}. */
    public static final class Issuer extends TokenRenewer {
        @Override
        public boolean handleKind(Text kind) {
            return KIND.equals(kind);
        }

        @Override
        public boolean isManaged(Token<?> token) {
            return true;
        }

        @Override
        public long renew(Token<?> token, org.apache.hadoop.conf.Configuration hadoop) {
            return System.currentTimeMillis() + Duration.ofDays(1).toMillis();
        }

        @Override
        public void cancel(Token<?> token, org.apache.hadoop.conf.Configuration hadoop) {
            CANCELLED.add(token.getService().toString());
        }
    }

    private static Submission withToken(ApplicationId id) throws IOException {
        Credentials credentials = new Credentials();
        credentials.addToken(KIND, new Token<>(new byte[0], new byte[0], KIND, new Text(id.toString())));
        ByteString.Output tokens = ByteString.newOutput();
        credentials.writeTokenStorageToStream(new DataOutputStream(tokens));
        var context = ApplicationSubmissionContextProto.newBuilder();
        context.getAmContainerSpecBuilder().setTokens(tokens.toByteString());
        return new Submission(
                id,
                Ownership.of(User.named("ada")),
                "",
                "",
                "",
                OptionalInt.empty(),
                Set.of(),
                List.of(),
                Optional.empty(),
                Submission.Retries.DEFAULT,
                Optional.empty(),
                new SubmissionContext(context.build()).payload());
    }

    @Test
    void aTokenLastsForAsLongAsANodeAsksForIt(@TempDir Path conf) throws IOException {
        Files.writeString(conf.resolve("yarn-site.xml"), """
                <configuration>
                  <property name="yarn.log-aggregation-enable" value="true"/>
                  <property name="yarn.nm.liveness-monitor.expiry-interval-ms" value="3000"/>
                </configuration>
                """);
        Configuration configuration = Configuration.load(conf);
        KernelSettings settings = KernelSettings.from(configuration.settings(), configuration.resourceTypes());
        KernelClock clock = KernelClock.system();
        ApplicationId uploading = new ApplicationId(1, 1);
        ApplicationId done = new ApplicationId(1, 2);
        try (ClusterLoop kernel = ClusterLoop.start(new Cluster(settings, clock));
                ApplicationStore archive = new ApplicationStore(Store.NONE, kernel);
                TokenRenewals renewals = new TokenRenewals(
                        settings, configuration.settings(), HadoopSettings.of(configuration), archive)) {
            for (ApplicationId id : List.of(uploading, done)) {
                renewals.attemptStarted(new AttemptId(id, 1), withToken(id));
                renewals.applicationEnded(id);
            }

            await().atMost(Duration.ofSeconds(30)).until(() -> {
                renewals.stillNeeded(uploading);
                return CANCELLED.contains(done.toString());
            });
            assertThat(CANCELLED).doesNotContain(uploading.toString());
            await().atMost(Duration.ofSeconds(30)).until(() -> CANCELLED.contains(uploading.toString()));
        }
    }
}
