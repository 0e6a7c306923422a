package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.LogStatus;
import dev.bobbin.cluster.report.Utilisation;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MeasurementsTest {
    private static final Resources ONE = Resources.of(1024, 1);

    @TempDir
    Path directory;

    private TestCluster cluster;

    @BeforeEach
    void start() {
        cluster = TestCluster.in(
                directory,
                Map.of("yarn.log-aggregation-enable", "true", "yarn.log-aggregation-status.time-out.ms", "5000"));
    }

    private ClusterReport figures() {
        return cluster.kernel().reports().cluster();
    }

    private void measure(TestNode node, boolean healthy, int memory, float processors) {
        Utilisation utilisation = new Utilisation(
                new Utilisation.Load(memory, 0, processors), Utilisation.Load.NONE, Resources.of(16_000, 4));
        cluster.kernel()
                .nodes()
                .heartbeat(
                        node.spec().id(),
                        new NodeStatus(healthy, true, "", List.of(), List.of(), utilisation, List.of()));
    }

    private LogStatus upload(TestNode node, TestApplication application, LogStatus status) {
        List<NodeStatus.Upload> news = List.of(new NodeStatus.Upload(application.id(), status));
        cluster.kernel()
                .nodes()
                .heartbeat(
                        node.spec().id(),
                        new NodeStatus(true, true, "", List.copyOf(node.running()), List.of(), Utilisation.NONE, news));
        return application.report().logStatus();
    }

    private TestApplication running(int containers) {
        TestApplication application = cluster.submit("ann", "default").ask(ONE, containers);
        cluster.settle();
        application.heartbeat();
        return application;
    }

    @Test
    void utilisationIsScaledToWhatTheUsableNodesOffer() {
        List<TestNode> nodes = cluster.addNodes(2, Resources.of(8000, 8));
        measure(nodes.get(0), true, 9999, -1);
        assertThat(figures().utilised()).isEqualTo(Resources.of(4999, 0));

        measure(nodes.get(0), true, 4000, 1);
        measure(nodes.get(1), true, 8000, 1.5f);
        assertThat(figures().utilised()).isEqualTo(Resources.of(6000, 5));

        measure(nodes.get(0), false, 4000, 1);
        assertThat(figures().utilised()).isEqualTo(Resources.of(4000, 3));

        cluster.kernel().nodes().unregister(nodes.get(1).spec().id());
        assertThat(figures().utilised()).isEqualTo(Resources.NONE);
    }

    @Test
    void grantsAreCountedForOneSecond() {
        cluster.addNodes(3, ONE);
        running(3);
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(figures().grantsPerSecond()).isEqualTo(3);
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(figures().grantsPerSecond()).isZero();
    }

    @Test
    void aggregationEndsWithTheLastNodesLastWord() {
        List<TestNode> nodes = cluster.addNodes(2, ONE);
        TestApplication application = running(2);
        assertThat(application.report().logStatus()).isEqualTo(LogStatus.NOT_START);
        assertThat(upload(nodes.get(0), application, LogStatus.RUNNING_WITH_FAILURE))
                .isEqualTo(LogStatus.RUNNING_WITH_FAILURE);
        assertThat(upload(nodes.get(0), application, LogStatus.RUNNING)).isEqualTo(LogStatus.RUNNING_WITH_FAILURE);

        application.finish();
        assertThat(upload(nodes.get(0), application, LogStatus.SUCCEEDED)).isEqualTo(LogStatus.RUNNING);
        assertThat(upload(nodes.get(1), application, LogStatus.SUCCEEDED)).isEqualTo(LogStatus.SUCCEEDED);
        assertThat(cluster.kernel().reports().applications()).containsExactly(application.report());
    }

    @Test
    void aSilentNodeTimesAggregationOutAndAFailedOneFailsIt() {
        List<TestNode> nodes = cluster.addNodes(2, ONE);
        TestApplication application = running(2);
        application.finish();
        upload(nodes.get(0), application, LogStatus.SUCCEEDED);

        cluster.elapse(Duration.ofSeconds(6));
        assertThat(application.report().logStatus()).isEqualTo(LogStatus.TIME_OUT);
        assertThat(upload(nodes.get(1), application, LogStatus.FAILED)).isEqualTo(LogStatus.FAILED);
    }

    @Test
    void asksAreListedWithTheirLocationsUpToALimit() {
        cluster.addNode(ONE);
        AskRow total = new AskRow(3, 7, AskRow.ANYWHERE, ONE, 2, false, Optional.of(""), Set.of());
        AskRow rack = total.at("/far", 1, true);
        ApplicationId id = cluster.submit("ann", "default").ask(total, rack).id();

        assertThat(cluster.kernel().reports().asks(id, 5)).containsExactly(total, rack);
        assertThat(cluster.kernel().reports().asks(id, 1)).containsExactly(total);
    }
}
