package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Fractions of a GPU, beside whole ones. */
class GpuSharingTest extends KernelTest {
    private static final Resources TWO_GPUS = Resources.of(65_536, 64, 2);
    private static final Resources WHOLE = Resources.of(1024, 1, 1);

    @BeforeEach
    void declareGpus() {
        cluster = TestCluster.in(conf, Map.of("yarn.resource-types", "yarn.io/gpu"));
    }

    private static Resources fraction(int thousandths) {
        return Resources.of(1024, 1, 0, thousandths);
    }

    private TestApplication asking(String queue, Resources size, int count) {
        TestApplication application = cluster.submit("alice", queue).ask(size, count);
        cluster.settle();
        return application;
    }

    private static Collection<Long> sharersOfEachGpu(TestApplication application) {
        return application.containers().stream()
                .collect(Collectors.groupingBy(grant -> grant.gpuSlot().orElseThrow(), Collectors.counting()))
                .values();
    }

    @Test
    void fractionsFillOneGpuBeforeTheNext() {
        cluster.addNode(TWO_GPUS);
        assertThat(sharersOfEachGpu(asking("default", fraction(250), 5))).containsExactlyInAnyOrder(4L, 1L);
    }

    @Test
    void aFractionNeverSpansGpus() {
        cluster.addNode(TWO_GPUS);
        assertThat(sharersOfEachGpu(asking("default", fraction(600), 3))).containsExactly(1L, 1L);
    }

    @Test
    void aSharedGpuTakesNoWholeContainerUntilItsLastSharerEnds() {
        cluster.addNode(TWO_GPUS);
        TestApplication sharer = asking("default", fraction(1), 1);
        TestApplication whole = asking("default", WHOLE, 2);
        assertThat(whole.containers())
                .singleElement()
                .satisfies(grant -> assertThat(grant.gpuSlot()).isEmpty());

        sharer.release(sharer.containers().get(0));
        cluster.settle();
        assertThat(whole.containers()).hasSize(2);
        assertThat(asking("default", fraction(1), 1).containers()).isEmpty();
    }

    @Test
    void fractionsAndWholeGpusCountTowardOneMaximum() {
        cluster.use("plan", new Plan(Map.of("root.a", 0.5))).addNodes(2, TWO_GPUS);
        assertThat(asking("a", WHOLE, 1).containers()).hasSize(1);
        assertThat(asking("a", fraction(250), 9).containers()).hasSize(4);
        assertThat(asking("a", WHOLE, 1).containers()).isEmpty();
    }

    @Test
    void aNodeThatCannotBindFractionsGetsNone() {
        cluster.addNode(spec -> new NodeSpec(spec.id(), 8042, spec.rack(), "", TWO_GPUS, "stock"));
        TestApplication sharer = asking("default", fraction(500), 1);
        assertThat(cluster.kernel().reports().waits(sharer.id()))
                .extracting(wait -> wait.refusal().reason())
                .containsExactly(Refusal.Reason.NO_SHARING_NODE);

        cluster.addNode(TWO_GPUS);
        cluster.settle();
        assertThat(hosts(sharer.containers())).containsExactly("host2");
    }

    @Test
    void aThousandThousandthsAreAWholeGpu() {
        cluster.addNode(TWO_GPUS);
        assertThat(asking("default", fraction(1000), 1).containers())
                .extracting(Grant::size)
                .containsExactly(WHOLE);
    }

    @Test
    void sizesThatNoGpuCanHaveAreRefused() {
        cluster.addNode(TWO_GPUS);
        assertRefused(KernelException.Fault.INVALID_RESOURCE, "1 to 999", () -> asking("default", fraction(1500), 1));
        assertRefused(
                KernelException.Fault.INVALID_RESOURCE,
                "has both",
                () -> asking("default", Resources.of(1024, 1, 1, 500), 1));
    }

    @Test
    void freeGpusWithoutMemoryAreStranded() {
        cluster.addNodes(2, Resources.of(4096, 8, 2));
        asking("default", Resources.of(4096, 1), 1);
        asking("default", fraction(500), 1);
        assertThat(cluster.kernel().reports().partitions().get(0).devices())
                .containsExactly(new PartitionReport.Devices("yarn.io/gpu", 0.5, 3.5, 2));
    }
}
