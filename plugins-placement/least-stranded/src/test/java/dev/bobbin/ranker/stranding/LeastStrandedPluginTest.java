package dev.bobbin.ranker.stranding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.ranker.spread.SpreadPlugin;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeastStrandedPluginTest {
    private static final Resources WHOLE_GPU = gigabytes(1, 1).with(2, 1);

    @TempDir
    Path conf;

    private static Resources gigabytes(long memory, long vcores) {
        return Resources.of(memory * 1024, vcores);
    }

    private TestCluster with(Plugin<?> ranker) {
        return TestCluster.in(conf, Map.of("yarn.resource-types", "yarn.io/gpu"))
                .use(ranker);
    }

    private static List<String> hosts(TestCluster cluster, Resources size, int count) {
        TestApplication application = cluster.submit("a", "default").ask(size, count);
        cluster.settle();
        return application.containers().stream()
                .map(grant -> grant.node().host())
                .toList();
    }

    @Test
    void withoutDevicesLeastStrandedIsSpread() {
        List<List<String>> outcomes = Stream.of(new SpreadPlugin(), new LeastStrandedPlugin())
                .map(ranker -> {
                    TestCluster cluster = with(ranker);
                    Random random = new Random(7);
                    IntStream.range(0, 9)
                            .forEach(node ->
                                    cluster.addNode(gigabytes(16 + random.nextInt(48), 8 + random.nextInt(24))));
                    return IntStream.range(0, 20)
                            .boxed()
                            .flatMap(job ->
                                    hosts(cluster, gigabytes(1 + random.nextInt(4), 1 + random.nextInt(3)), 3).stream())
                            .toList();
                })
                .toList();
        assertThat(outcomes.get(1)).hasSize(60).isEqualTo(outcomes.get(0));
    }

    @Test
    void leastStrandedGathersFractionsSoThatWholeGpusStayFree() {
        TestCluster cluster = with(new LeastStrandedPlugin());
        cluster.addNodes(4, gigabytes(64, 64).with(2, 1));
        hosts(cluster, WHOLE_GPU, 1);
        assertThat(Set.copyOf(hosts(cluster, gigabytes(1, 1).with(3, 250), 4))).hasSize(1);
        assertThat(hosts(cluster, WHOLE_GPU, 2)).hasSize(2);
    }

    @Test
    void beforeAnyGpuIsAskedForLeastStrandedKeepsOtherWorkOffTheirNodes() {
        TestCluster cluster = with(new LeastStrandedPlugin());
        cluster.addNode(gigabytes(4, 4).with(2, 1));
        cluster.addNode(gigabytes(4, 4));
        assertThat(hosts(cluster, gigabytes(1, 1), 5)).containsExactly("host2", "host2", "host2", "host2", "host1");
    }
}
