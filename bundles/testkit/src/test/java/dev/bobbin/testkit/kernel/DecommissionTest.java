package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.cluster.protocol.NodeAdministration;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DecommissionTest extends KernelTest {
    private NodeAdministration control() {
        return cluster.kernel().nodeControl();
    }

    private NodeReport.State state() {
        return cluster.kernel().reports().nodes().get(0).state();
    }

    @Test
    void aDrainingNodeGetsNoWorkAndGoesWithItsLastContainer() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = running("default", 1);

        control().drain(node.spec().id(), Optional.empty(), false);
        application.ask(ONE, 1);
        cluster.settle();
        assertThat(application.heartbeat().changedNodes())
                .map(NodeReport::state)
                .containsExactly(NodeReport.State.DECOMMISSIONING);
        assertThat(application.containers()).hasSize(1);

        application.complete(1);
        node.heartbeat();
        assertThat(state()).isEqualTo(NodeReport.State.DECOMMISSIONED);
        assertThat(application.completions()).map(Completion::exitStatus).containsExactly(0);
    }

    @Test
    void itWaitsForTheApplicationsWhoseShuffleDataItHolds() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = running("default", 1).complete(1);

        control().drain(node.spec().id(), Optional.empty(), true);
        node.heartbeat();
        assertThat(state()).isEqualTo(NodeReport.State.DECOMMISSIONING);

        application.finish();
        node.heartbeat();
        node.heartbeat();
        assertThat(state()).isEqualTo(NodeReport.State.DECOMMISSIONED);
    }

    @Test
    void theTimeoutHoldsThroughARestart() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = running("default", 1);
        control().drain(node.spec().id(), Optional.of(Duration.ofSeconds(60)), true);

        cluster.elapse(Duration.ofSeconds(40)).restart();
        node.register();
        application.register();
        cluster.elapse(Duration.ofSeconds(19));
        node.heartbeat();
        assertThat(state()).isEqualTo(NodeReport.State.DECOMMISSIONING);

        cluster.elapse(Duration.ofSeconds(1));
        node.heartbeat();
        assertThat(state()).isEqualTo(NodeReport.State.DECOMMISSIONED);
        assertThat(application.completions()).map(Completion::exitStatus).containsExactly(ExitStatus.ABORTED);
    }

    @Test
    void aRecommissionedNodeTakesWorkAgainAndOutlivesItsTimeout() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = running("default", 1);
        control().drain(node.spec().id(), Optional.of(Duration.ofSeconds(5)), true);
        application.ask(ONE, 3);
        cluster.settle();

        control().recommission(node.spec().id());
        cluster.elapse(Duration.ofSeconds(10));

        assertThat(state()).isEqualTo(NodeReport.State.RUNNING);
        assertThat(application.containers()).hasSize(4);
    }

    @Test
    void aShrunkNodeLosesItsNewestContainersAfterTheGraceAndKeepsItsSizeThroughARestart() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = running("default", 4);
        List<Grant> held = application.containers();

        control().resize(node.spec().id(), room(2), Optional.of(Duration.ofSeconds(5)));
        cluster.elapse(Duration.ofSeconds(4));
        assertThat(application.containers()).isEqualTo(held);
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(application.containers()).isEqualTo(held.subList(0, 2));

        cluster.restart();
        node.register();
        assertThat(cluster.kernel().reports().cluster().total()).isEqualTo(room(2));
    }
}
