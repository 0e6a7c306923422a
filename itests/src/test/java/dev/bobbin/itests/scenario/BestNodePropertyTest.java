package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.ranker.RankerPlugin;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.calculator.memory.MemoryPlugin;
import dev.bobbin.config.Configuration;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds every grant against a scan of all nodes, while some shapes are common enough for an index and hundreds are not. */
class BestNodePropertyTest extends Scenario {
    private static final int STEPS = 80;

    private final Map<ApplicationId, List<NodeId>> expected = new HashMap<>();
    private Random random;
    private boolean asksForGpus;
    private int grain;

    /** Notes where each container should go, and leaves it to the kernel to find that node. */
    private final class Scanner implements Scheduler {
        private final Ranker ranker;
        private Partition seen;

        Scanner(Ranker ranker) {
            this.ranker = ranker;
        }

        @Override
        public Optional<Proposal> propose(PartitionView partition) {
            seen = (Partition) partition;
            Optional<AskView> next = partition.root().nextAsk();
            next.map(Ask.class::cast)
                    .flatMap(this::best)
                    .ifPresent(
                            node -> expected.get(next.get().application().id()).add(node.id()));
            return next.map(Proposal::place);
        }

        private Optional<Node> best(Ask ask) {
            Demand demand = ranker.readsDemand() ? ask.partition().history().demand() : Demand.NONE;
            // Adding zero makes the two zeros equal.
            return ask.partition().nodes().stream()
                    .filter(ask::fitsOn)
                    .min(Comparator.<Node>comparingDouble(node -> ranker.cost(node, ask.shape(), demand) + 0.0)
                            .thenComparingLong(Node::lastRelease)
                            .thenComparingInt(Node::slot));
        }
    }

    static Stream<Arguments> cases() {
        return Stream.concat(
                Stream.of("spread", "pack", ManyShapes.UNBOUNDED)
                        .flatMap(ranker -> IntStream.of(1, 2).mapToObj(seed -> Arguments.of(ranker, seed))),
                IntStream.range(0, 8).mapToObj(seed -> Arguments.of("least-stranded", seed)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void everyContainerGoesToTheRankersBestNodeAndNoneWaitsWhileOneHasRoom(String name, int seed) {
        random = new Random(seed);
        grain = seed % 2 == 0 ? 1 : 1024;
        asksForGpus = seed < 6;
        RankerPlugin plugin = ManyShapes.ranker(name);
        TestCluster cluster = TestCluster.in(conf, ManyShapes.SITE)
                .use(plugin, seed / 2 % 2 == 0 ? new DominantPlugin() : new MemoryPlugin());
        Scanner scanner = new Scanner(plugin.create(Configuration.load(conf).pluginContext(warning -> {})));
        cluster.use("scanner", scanner);
        List<TestNode> nodes = new ArrayList<>();
        Stream.generate(this::capacity).limit(40).map(cluster::addNode).forEach(nodes::add);
        List<Resources> common = Stream.generate(this::shape).limit(4).toList();
        List<TestApplication> applications =
                Stream.generate(() -> cluster.submit("a", "default")).limit(5).toList();
        applications.forEach(application -> expected.put(application.id(), new ArrayList<>()));

        int granted = 0;
        for (int step = 0; step < STEPS; step++) {
            for (TestApplication application : applications) {
                application.complete(random.nextInt(1 + application.containers().size() / (step % 2 == 0 ? 5 : 25)));
                application.ask(shape(), 1).ask(shape(), 1).ask(pick(common), 1 + random.nextInt(8));
            }
            if (step % 8 == 7) {
                nodes.add(cluster.addNode(capacity()));
                pick(nodes).reportHealth(false);
            }
            cluster.settle();

            for (TestApplication application : applications) {
                List<NodeId> wanted = expected.put(application.id(), new ArrayList<>());
                assertThat(application.heartbeat().granted()).map(Grant::node).isEqualTo(wanted);
                granted += wanted.size();
            }
            Partition partition = scanner.seen;
            assertThat(partition.line().lanes().stream().flatMap(lane -> lane.asks().stream()))
                    .noneMatch(ask -> partition.nodes().stream().anyMatch(ask::fitsOn));
        }
        assertThat(granted).isGreaterThan(10 * STEPS);
    }

    private <T> T pick(List<T> all) {
        return all.get(random.nextInt(all.size()));
    }

    private Resources capacity() {
        long memory = pick(List.of(32_768, 65_536, 65_536, 100_000 - random.nextInt(100)));
        return Resources.of(memory, pick(List.of(24, 32)), pick(List.of(0, 0, 4, 8)));
    }

    private Resources shape() {
        Resources plain = Resources.of(grain * (1 + random.nextInt(16_384 / grain)), 1 + random.nextInt(6));
        return switch (asksForGpus ? random.nextInt(12) : -1) {
            case 0, 1 -> plain.with(2, 1);
            case 2 -> plain.with(2, 2);
            case 3 -> plain.with(3, 100 * (1 + random.nextInt(9)));
            default -> plain;
        };
    }
}
