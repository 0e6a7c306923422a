package dev.bobbin.web.rm.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.resourcemanager.port.HadoopFormats;
import dev.bobbin.resourcemanager.port.SubmissionForm;
import dev.bobbin.resourcemanager.port.TokenIssuer;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limits of reading a log, and of the passes for one. */
class LogSourcesTest {
    private static final long SIZE = 1L << 40;

    private LogSources.Log log;
    private long skipped;

    /** Has one log, of zeros. */
    private final class HugeArchive extends InputStream implements HadoopFormats {
        @Override
        public void readAggregatedLogs(ApplicationId application, String owner, LogVisitor visitor) throws IOException {
            visitor.visit(log.container(), log.file(), SIZE, this);
        }

        @Override
        public int read() {
            return 0;
        }

        @Override
        public long skip(long count) {
            skipped += count;
            return count;
        }

        @Override
        public Submission read(SubmissionForm form, User owner) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Optional<TokenIssuer> issuer() {
            return Optional.empty();
        }
    }

    @BeforeEach
    void nameALog(@TempDir Path conf) {
        TestCluster cluster = TestCluster.in(conf, Map.of());
        cluster.addNode(Resources.of(1024, 1));
        TestApplication application = cluster.submit("ann", "default").ask(Resources.of(1024, 1), 1);
        cluster.settle();
        ContainerId container = application.containers().get(0).id();
        log = new LogSources.Log(
                "ann",
                cluster.kernel().reports().outline(application.id()).orElseThrow(),
                container,
                "stderr",
                Optional.empty());
    }

    @Test
    void theWayToAPlaceInTheArchiveIsGivenUpWhenTheTimeIsUp() {
        LogSources sources = new LogSources(new HugeArchive(), null);
        ByteRange end = new ByteRange(-10, 10);

        assertThatThrownBy(() -> sources.read(log, end, () -> skipped > SIZE / 1000, LogSlice::start))
                .hasMessageContaining("takes too long");
        assertThat(skipped).isLessThan(SIZE / 900);

        skipped = 0;
        assertThat(sources.<Long>read(log, end, LogSlice::start)).isEqualTo(SIZE - 10);
        assertThat(skipped).isEqualTo(SIZE - 10);
    }

    @Test
    void whoeverAsksForTooManyPassesLosesOnlyTheirOwn() {
        DownloadPasses passes = new DownloadPasses(() -> Instant.EPOCH);
        LogSources.Log bobs = new LogSources.Log("bob", log.application(), log.container(), log.file(), log.node());
        String ofBob = passes.issue(bobs);

        List<String> ofAnn = Stream.generate(() -> passes.issue(log)).limit(300).toList();

        assertThat(passes.redeem(ofBob)).contains(bobs);
        assertThat(ofAnn.stream()
                        .filter(pass -> passes.redeem(pass).isPresent())
                        .toList())
                .isEqualTo(ofAnn.subList(45, 300));
    }

    @Test
    void aPassEndsAfterAMinute() {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        DownloadPasses passes = new DownloadPasses(now::get);
        String used = passes.issue(log);
        String kept = passes.issue(log);

        now.set(Instant.EPOCH.plusSeconds(59));
        assertThat(passes.redeem(used)).contains(log);
        now.set(Instant.EPOCH.plusSeconds(60));
        assertThat(passes.redeem(kept)).isEmpty();
    }
}
