package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.cluster.Reports;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What a node that is being decommissioned keeps, and what it counts for. */
class DrainingNodesTest extends KernelTest {
    private void drain(TestNode node) {
        cluster.kernel().nodeControl().drain(node.spec().id(), Optional.empty(), false);
    }

    private Reports reports() {
        return cluster.kernel().reports();
    }

    @Test
    void itKeepsItsContainersWhenUnhealthyAlsoThroughARestart() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = running("default", 2);
        drain(node);

        node.reportHealth(false);
        assertThat(application.containers()).hasSize(2);
        assertThat(reports().nodes()).map(NodeReport::state).containsExactly(NodeReport.State.DECOMMISSIONING);

        cluster.restart();
        node.register();
        node.heartbeat();
        assertThat(node.running()).hasSize(2);

        node.running().forEach(container -> node.exit(container, ExitStatus.SUCCESS));
        application.register();
        assertThat(application.completions()).map(Completion::exitStatus).containsExactly(0, 0);
        application.finish();
        node.heartbeat();
        node.heartbeat();
        assertThat(reports().nodes()).map(NodeReport::state).containsExactly(NodeReport.State.DECOMMISSIONED);
    }

    @Test
    void recommissionedWhileUnhealthyItGetsNoWork() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = running("default", 1);
        drain(node);
        node.reportHealth(false);

        cluster.kernel().nodeControl().recommission(node.spec().id());
        application.ask(ONE, 1);
        cluster.settle();

        assertThat(application.containers()).isEmpty();
        assertThat(reports().nodes()).map(NodeReport::state).containsExactly(NodeReport.State.UNHEALTHY);
    }

    @Test
    void itCountsOnlyForWhatItHolds() {
        cluster.use("plan", new Plan(Map.of("root.half", 0.5, "root.all", 1.0)));
        TestNode node = cluster.addNode(room(8));
        TestApplication application = running("all", 3);
        cluster.addNode(room(5));

        drain(node);
        assertThat(reports().cluster().total()).isEqualTo(room(8));
        assertThat(application.heartbeat().headroom().memory()).isEqualTo(5 * 1024);
        assertThat(cluster.queue("root.half").entitlement().maximum()).isEqualTo(room(4));
        FitQuery six = new FitQuery(
                User.named("ann"), "all", Optional.empty(), Optional.empty(), List.of(new FitQuery.Group(ONE, 6)));
        assertThat(reports().fit(six).outcome()).isEqualTo(FitReport.Outcome.NEVER);

        application.complete(2);
        cluster.settle();
        assertThat(reports().cluster().total()).isEqualTo(room(6));
        assertThat(application.heartbeat().headroom().memory()).isEqualTo(5 * 1024);

        cluster.kernel().nodeControl().recommission(node.spec().id());
        assertThat(reports().cluster().total()).isEqualTo(room(13));
        assertThat(application.heartbeat().headroom().memory()).isEqualTo(12 * 1024);
    }

    @Test
    void queuesFollowItsShrinkingOnceASecond() {
        AtomicInteger divisions = new AtomicInteger();
        cluster.use("plan", new Plan(Map.of("root.all", 1.0)) {
            @Override
            public List<Entitlement> divide(QueueView parent, List<String> children) {
                divisions.incrementAndGet();
                return super.divide(parent, children);
            }
        });
        TestNode node = cluster.addNode(room(60));
        TestApplication application = running("all", 60);
        drain(node);
        cluster.settle();

        divisions.set(0);
        for (int ended = 0; ended < 50; ended++) {
            application.complete(1);
            cluster.elapse(Duration.ofMillis(40));
            assertThat(application.heartbeat().headroom().memory()).isZero();
        }

        assertThat(divisions).hasValue(2);
        assertThat(cluster.queue("root.all").entitlement().maximum()).isEqualTo(room(10));

        application.complete(1);
        assertThat(cluster.queue("root.all").entitlement().maximum())
                .as("in a report")
                .isEqualTo(room(9));
    }

    @Test
    void itsDevicesAreNotFree() {
        cluster = TestCluster.in(conf, Map.of("yarn.resource-types", "yarn.io/gpu"));
        cluster.addNode(Resources.of(8192, 8, 1));

        drain(cluster.addNode(Resources.of(8192, 8, 4)));

        assertThat(reports().partitions().get(0).devices())
                .map(PartitionReport.Devices::free)
                .containsExactly(1.0);
    }
}
