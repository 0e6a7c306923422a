package dev.bobbin.ranker.spread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.testkit.TestCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpreadPluginTest {
    @Test
    void nodesFillInProportionToTheirSize(@TempDir Path conf) {
        TestCluster cluster = TestCluster.in(conf).use(new SpreadPlugin());
        cluster.addNode(Resources.of(8192, 8));
        cluster.addNode(Resources.of(16_384, 16));
        cluster.submit("alice", "default").ask(Resources.of(1024, 1), 12);

        cluster.settle();

        assertThat(cluster.kernel().reports().nodes())
                .extracting(NodeReport::containers)
                .containsExactly(4, 8);
    }
}
