package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.calculator.memory.MemoryPlugin;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.ranker.stranding.LeastStrandedPlugin;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Twenty nodes of 256 GiB and 64 vcores, eight of them with four GPUs. */
class AcceleratorSharesTest extends Scenario {
    private static final Resources TRAINER = gigabytes(120, 16).with(2, 2);
    private static final Resources EXECUTOR = gigabytes(16, 4);

    private TestCluster clusterG(int maximumAllocationMb) {
        return clusterG(maximumAllocationMb, "");
    }

    private TestCluster clusterG(int maximumAllocationMb, String labelOfGpuNodes) {
        TestCluster cluster = start(Map.of(
                "yarn.resource-types", "yarn.io/gpu",
                "yarn.scheduler.maximum-allocation-mb", String.valueOf(maximumAllocationMb),
                "yarn.scheduler.maximum-allocation-vcores", "64"));
        IntStream.range(0, 8)
                .forEach(node -> cluster.addNode(
                        TestCluster.DEFAULT_RACK,
                        labelOfGpuNodes,
                        gigabytes(256, 64).with(2, 4)));
        cluster.addNodes(12, gigabytes(256, 64));
        return cluster;
    }

    @Test
    void g1ATrainersDominantShareIsOfTheGpus() {
        TestCluster cluster = clusterG(262_144);
        TestApplication trainer = cluster.submit("a", "default").ask(TRAINER, 1);
        TestApplication executor = cluster.submit("b", "default").ask(EXECUTOR, 1);
        List<Double> shares = new ArrayList<>();
        cluster.use("measuring", new Scheduler() {
            @Override
            public Optional<Proposal> propose(PartitionView partition) {
                partition
                        .root()
                        .nextAsk()
                        .ifPresent(ask -> shares.add(partition.share(ask.shape(), partition.total())));
                return Scheduler.super.propose(partition);
            }
        });

        cluster.settle();

        assertThat(shares).containsExactly(0.0625, 0.003125);
        assertThat(List.of(trainer.report().clusterShare(), executor.report().clusterShare()))
                .isEqualTo(shares);
    }

    @ParameterizedTest(name = "G2: {1} trainers under {0}")
    @CsvSource({"dominant, 4", "memory, 10"})
    void g2TheCalculatorDecidesWhatAQueuesMaximumCounts(String calculator, int trainers) throws IOException {
        writeQueues(
                "root.queues=rest,research",
                "root.rest.capacity=75",
                "root.research.capacity=25",
                "root.research.maximum-capacity=25",
                "root.research.user-limit-factor=-1");
        TestCluster cluster =
                clusterG(262_144).use(calculator.equals("memory") ? new MemoryPlugin() : new DominantPlugin());
        TestApplication application = cluster.submit("a", "research").ask(TRAINER, ENDLESS);

        cluster.settle();

        assertThat(application.containers()).hasSize(trainers);
        assertThat(application.report().diagnostics()).contains(PREFIX + "root.research.maximum-capacity");
    }

    private static List<TestApplication> executorsThenTrainers(TestCluster cluster) {
        TestApplication executors = cluster.submit("a", "default").ask(EXECUTOR, 200);
        cluster.settle();
        TestApplication trainers = cluster.submit("b", "default").ask(TRAINER, 16);
        cluster.settle();
        return List.of(executors, trainers);
    }

    @Test
    void g3SpreadingExecutorsStrandsEveryGpu() {
        TestCluster cluster = clusterG(262_144);
        assertThat(executorsThenTrainers(cluster))
                .map(each -> each.containers().size())
                .containsExactly(200, 0);
        assertThat(cluster.kernel().reports().nodes())
                .map(NodeReport::containers)
                .containsOnly(10);
        assertThat(cluster.kernel().reports().partitions().get(0).devices())
                .containsExactly(new PartitionReport.Devices("yarn.io/gpu", 0, 32, 32));
    }

    @Test
    void g4LeastStrandedLeavesRoomForTheTrainersThatItHasSeen() {
        TestCluster cluster = clusterG(262_144).use(new LeastStrandedPlugin());
        TestApplication earlier = cluster.submit("b", "default").ask(TRAINER, 1);
        cluster.settle();
        earlier.finish();
        assertThat(executorsThenTrainers(cluster))
                .map(each -> each.containers().size())
                .containsExactly(200, 16);
    }

    @Test
    void g5AnExclusivePartitionKeepsExecutorsOut() throws IOException {
        writeQueues(
                "root.queues=default,ml",
                "root.default.capacity=100",
                "root.default.accessible-node-labels= ",
                "root.ml.capacity=0",
                "root.ml.accessible-node-labels=gpu",
                "root.ml.accessible-node-labels.gpu.capacity=100");
        TestCluster cluster = clusterG(262_144, "gpu");
        TestApplication executors = cluster.submit("a", "default").ask(EXECUTOR, 200);
        cluster.settle();
        TestApplication trainers = cluster.submit("b", "ml")
                .ask(AskRow.anywhere(1, TRAINER, ENDLESS).in("gpu"));
        cluster.settle();

        assertThat(trainers.containers()).hasSize(16);
        assertThat(executors.containers()).hasSize(192).map(Grant::partition).containsOnly("");
        assertThatThrownBy(() -> executors.ask(AskRow.anywhere(2, EXECUTOR, 1).in("gpu")))
                .hasMessageContaining("may not use");
    }

    @Test
    void g6ATrainerAboveTheMaximumAllocationIsRefusedAtOnce() {
        TestApplication application = clusterG(122_879).submit("a", "default");

        assertThatThrownBy(() -> application.ask(TRAINER, 1))
                .isInstanceOf(KernelException.class)
                .hasMessageContaining("yarn.scheduler.maximum-allocation-mb");
    }

    @Test
    void g8AmountsAreConvertedToTheTypesUnit() throws IOException {
        SiteFiles.write(
                conf.resolve("resource-types.xml"),
                Map.of("yarn.resource-types", "com.acme/licence", "yarn.resource-types.com.acme/licence.units", "k"));

        assertThat(Configuration.load(conf).resourceTypes().get(2).parse("5G")).isEqualTo(5_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "9x", "a b"})
    void g8BadTypeNamesAreRefused(String name) throws IOException {
        SiteFiles.write(conf.resolve("resource-types.xml"), Map.of("yarn.resource-types", name));

        assertThatThrownBy(() -> Configuration.load(conf))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("resource-types.xml", name);
    }
}
