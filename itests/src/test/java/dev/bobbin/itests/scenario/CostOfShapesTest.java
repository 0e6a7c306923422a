package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.ranker.CostBounds;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.config.Configuration;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The calls into the ranker and the scheduler for one container grow with neither the nodes nor the sizes of container. */
class CostOfShapesTest extends Scenario {
    private static final int TURNS = 300;
    private static final int APPLICATIONS = 30;

    private final Random random = new Random(1);
    private long calls;
    private long floors;
    private long proposals;

    private <T> T counting(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("forAsk")) {
                        return proxy;
                    }
                    calls++;
                    floors += method.getName().equals("floor") ? 1 : 0;
                    Object answer = method.invoke(real, arguments);
                    return answer instanceof Optional<?> bounds
                            ? bounds.map(own -> counting(CostBounds.class, (CostBounds) own))
                            : answer;
                }));
    }

    private TestCluster cluster(String name, int nodes) {
        return cluster(name, nodes, gigabytes(64, 32));
    }

    /** Every other node has GPUs. */
    private TestCluster cluster(String name, int nodes, Resources capacity) {
        TestCluster cluster = TestCluster.in(conf, ManyShapes.SITE)
                .use(new DominantPlugin())
                .use("counting", new Scheduler() {
                    @Override
                    public Optional<Proposal> propose(PartitionView partition) {
                        proposals++;
                        return Scheduler.super.propose(partition);
                    }
                });
        Ranker real = ManyShapes.ranker(name).create(Configuration.load(conf).pluginContext(warning -> {}));
        cluster.kernel().policies().adopt(new PreparedPolicy.OfRanker(name, counting(Ranker.class, real)));
        for (int node = 0; node < nodes; node++) {
            cluster.addNode(capacity.with(2, node % 2 * 8));
        }
        return cluster;
    }

    private Resources newShape() {
        return Resources.of(1024 + random.nextInt(30_000), 1 + random.nextInt(8));
    }

    /** Starts with some containers, and then ends one and asks for one in each turn. */
    private void churn(TestCluster cluster, int atFirst, Supplier<Resources> shapes) {
        List<TestApplication> applications = Stream.generate(() -> cluster.submit("a", "default"))
                .limit(APPLICATIONS)
                .toList();
        for (int index = 0; index < atFirst; index++) {
            applications.get(index % APPLICATIONS).ask(shapes.get(), 1);
        }
        cluster.settle();
        calls = 0;
        floors = 0;
        proposals = 0;
        for (int turn = 0; turn < TURNS; turn++) {
            applications.stream()
                    .filter(application -> !application.containers().isEmpty())
                    .findFirst()
                    .orElseThrow()
                    .complete(1);
            applications.get(turn % APPLICATIONS).ask(shapes.get(), 1);
            cluster.kernel().advance();
        }
    }

    private long callsWithEverNewShapes(String ranker, int nodes, double containersPerNode) {
        churn(cluster(ranker, nodes), (int) (containersPerNode * nodes), this::newShape);
        return calls;
    }

    /** Four containers fill a node. */
    @ParameterizedTest
    @CsvSource({"least-stranded,1.5", "least-stranded,3", "spread,2", "pack,2"})
    void tenTimesTheNodesCostLittleMore(String ranker, double containersPerNode) {
        long few = callsWithEverNewShapes(ranker, 150, containersPerNode);

        assertThat(callsWithEverNewShapes(ranker, 1500, containersPerNode)).isBetween((long) TURNS, 2 * few);
    }

    /** Most nodes are fuller in vcores than in memory, so many tie, and no GPU is near being stranded. */
    private long callsOnRoomyNodes(int nodes) {
        TestCluster cluster = cluster("least-stranded", nodes, gigabytes(256, 128));
        cluster.submit("a", "default").ask(gigabytes(4, 2).with(2, 1), 1);
        churn(cluster, 3 * nodes, () -> Resources.of(1024 + random.nextInt(4096), 1 + random.nextInt(4)));
        return calls;
    }

    @Test
    void tenTimesTheNodesThatTieCostLittleMore() {
        long few = callsOnRoomyNodes(150);

        assertThat(callsOnRoomyNodes(1500)).isBetween((long) TURNS, 2 * few);
    }

    @Test
    void commonShapesKeepTheirIndexes() {
        TestCluster cluster = cluster("least-stranded", 200);
        Supplier<Resources> common = () -> gigabytes(1 + random.nextInt(3), 1);

        churn(cluster, 400, common);
        churn(cluster, 400, common);

        assertThat(floors).isZero();
        assertThat(calls).isBetween((long) TURNS, 6L * TURNS);
    }

    @Test
    void withoutBoundsCommonShapesGetIndexes() {
        List<Resources> common = Stream.generate(this::newShape).limit(8).toList();

        churn(cluster(ManyShapes.UNBOUNDED, 1000), 2000, () -> common.get(random.nextInt(common.size())));

        assertThat(calls).isLessThanOrEqualTo(2L * common.size() * TURNS);
    }

    @Test
    void tenTimesTheWaitingShapesCostAFullClusterLittleMore() {
        churn(cluster(ManyShapes.UNBOUNDED, 50), 600, this::newShape);
        long few = proposals;

        churn(cluster(ManyShapes.UNBOUNDED, 50), 4000, this::newShape);

        assertThat(proposals).isBetween((long) TURNS, Math.min(2 * few, 6L * TURNS));
        assertThat(calls).isLessThan(3L * TURNS);
    }
}
