package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.ContainerSignal;
import dev.bobbin.cluster.protocol.NodeOrders;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.report.ContainerReport;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NodesTest extends KernelTest {
    @Test
    void aNodeKeepsACompletionUntilTheMastersNextCallProvesReceipt() {
        TestNode node = cluster.addNode(room(1));
        TestApplication application = running("default", 1);
        ContainerId container = application.containers().get(0).id();
        node.exit(container, 42);

        assertThat(application.heartbeat().completed()).containsExactly(new Completion(container, 42, ""));
        assertThat(node.heartbeat().orElseThrow().forget()).isEmpty();
        assertThat(application.heartbeat().completed())
                .as("although the node has repeated it")
                .isEmpty();
        assertThat(node.heartbeat().orElseThrow().forget()).containsExactly(container);
    }

    @Test
    void aSilentNodeIsLostWithItsContainersAndMustRegisterAgain() {
        TestNode silent = cluster.addNode(room(1));
        TestNode talking = cluster.addNode(room(1));
        TestApplication application = running("default", 2);
        Set<ContainerId> orphans = silent.running();

        cluster.elapse(Duration.ofMinutes(9));
        talking.heartbeat();
        cluster.elapse(Duration.ofMinutes(1));

        Allocation news = application.heartbeat();
        assertThat(news.changedNodes()).extracting(NodeReport::state).containsExactly(NodeReport.State.LOST);
        assertThat(news.completed()).extracting(Completion::exitStatus).containsExactly(ExitStatus.ABORTED);
        assertThat(news.clusterNodes()).isEqualTo(1);
        assertThat(silent.heartbeat()).isEmpty();
        silent.register();
        assertThat(silent.heartbeat().orElseThrow().kill()).containsExactlyElementsOf(orphans);
    }

    @Test
    void aContainerLostBeforeItWasFetchedIsAskedForAgainUnnoticed() {
        TestNode doomed = cluster.addNode(room(1));
        TestApplication application = cluster.submit("alice", "default").ask(ONE, 1);
        cluster.settle();

        cluster.kernel().nodes().unregister(doomed.spec().id());
        cluster.addNode(room(1));
        cluster.settle();

        assertThat(hosts(application.containers())).containsExactly("host2");
        assertThat(application.completions()).isEmpty();
    }

    @Test
    void anUnhealthyNodeLosesItsContainersAndGetsNoneUntilItRecovers() {
        TestNode node = cluster.addNode(room(1));
        TestApplication application = running("default", 1).ask(ONE, 1);

        node.reportHealth(false);
        cluster.settle();
        assertThat(application.heartbeat().changedNodes())
                .extracting(NodeReport::state)
                .containsExactly(NodeReport.State.UNHEALTHY);
        assertThat(application.containers()).isEmpty();
        assertThat(node.running()).isEmpty();

        node.reportHealth(true);
        cluster.settle();
        assertThat(application.heartbeat().changedNodes())
                .extracting(NodeReport::state)
                .containsExactly(NodeReport.State.RUNNING);
        assertThat(application.containers()).hasSize(1);
    }

    @Test
    void registeringAgainKeepsWhatTheNodeStillRunsAndARestartLosesIt() {
        TestNode node = cluster.addNode(room(2));
        TestApplication application = running("default", 2);

        node.register();
        assertThat(application.containers()).hasSize(2);

        node.restart();
        assertThat(application.containers()).isEmpty();
    }

    @Test
    void oneReportMayMissAContainerStartAnotherAndListAnOrphan() {
        TestNode node = cluster.addNode(room(3));
        TestApplication application = running("default", 2).ask(ONE, 1);
        cluster.settle();
        List<ContainerId> ids = application.containers().stream().map(Grant::id).toList();
        ContainerId orphan = new ContainerId(application.attempt().id(), 99);

        NodeStatus report = new NodeStatus(true, "", List.of(orphan, ids.get(2), ids.get(0)), List.of());
        NodeOrders orders =
                cluster.kernel().nodes().heartbeat(node.spec().id(), report).orElseThrow();

        assertThat(orders.kill()).containsExactlyInAnyOrder(orphan, ids.get(1));
        assertThat(application.completions()).extracting(Completion::id).containsExactly(ids.get(1));
        assertThat(cluster.kernel().reports().containers(application.id()))
                .hasSize(2)
                .allMatch(ContainerReport::isRunning);
    }

    @Test
    void aSignalReachesTheContainersNodeOnce() {
        TestNode node = cluster.addNode(room(1));
        ContainerSignal signal = new ContainerSignal(
                running("default", 1).containers().get(0).id(), ContainerSignal.Command.OUTPUT_THREAD_DUMP);

        cluster.kernel().clients().signal(signal);

        assertThat(node.heartbeat().orElseThrow().signals()).containsExactly(signal);
        assertThat(node.heartbeat().orElseThrow().signals()).isEmpty();
    }

    @Test
    void aNodeBelowTheMinimumAllocationIsRefused() {
        assertRefused(
                KernelException.Fault.INVALID_RESOURCE,
                "minimum allocation",
                () -> cluster.addNode(Resources.of(512, 4)));
    }

    @Test
    void aNodeThatMissesHeartbeatsKeepsItsContainersAndGetsNoMoreUntilItIsHeard() {
        cluster = TestCluster.in(conf, Map.of(ClusterSettings.MISSED_HEARTBEATS, "3"));
        TestNode node = cluster.addNode(room(2));
        TestApplication application = running("default", 1);

        cluster.elapse(Duration.ofSeconds(3));
        application.ask(ONE, 1);
        cluster.settle();
        assertThat(application.containers()).hasSize(1);
        assertThat(application.report().diagnostics()).contains("missed their heartbeats", "host1");

        node.heartbeat();
        cluster.settle();
        assertThat(application.containers()).hasSize(2);
    }

    @Test
    void aNodeThatTakesTheSlotOfAnotherIsToldToCleanUpToo() {
        TestNode first = cluster.addNode(room(1));
        TestApplication application = running("default", 1).ask(ONE, 1);
        cluster.kernel().nodes().unregister(first.spec().id());
        TestNode second = cluster.addNode(room(1));
        cluster.settle();

        application.finish();

        assertThat(cluster.kernel().reports().nodesUsedBy(application.id()))
                .containsExactly(first.spec(), second.spec());
        assertThat(second.heartbeat().orElseThrow().finishedApplications()).containsExactly(application.id());
    }
}
