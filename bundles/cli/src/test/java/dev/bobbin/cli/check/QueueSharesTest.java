package dev.bobbin.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.cli.TwoQueues;
import dev.bobbin.cli.check.QueueShares.Share;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.testkit.TestCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueSharesTest {
    @ParameterizedTest
    @CsvSource({"1024, 100", "4096, 50", "10240, 20", "1000000000, 0.0002"})
    void proportionsAreExactAndAbsoluteAmountsFollowTheTotal(long memory, double fixed, @TempDir Path conf) {
        Cluster kernel = TestCluster.in(conf).use("two", new TwoQueues()).kernel();

        assertThat(QueueShares.in(kernel, Resources.of(memory, 1_000_000_000)))
                .containsExactlyInAnyOrder(
                        new Share("root", 100, 100),
                        new Share("root.third", 33.3333, 100),
                        new Share("root.fixed", fixed, fixed));
    }
}
