package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AsksTest extends KernelTest {
    @Test
    void countsAreAbsoluteAndTheLastSizeWins() {
        TestApplication application = cluster.submit("alice", "default");
        application.ask(AskRow.anywhere(1, ONE, 5), AskRow.anywhere(2, ONE, 5));
        application.ask(AskRow.anywhere(1, room(2), 2), AskRow.anywhere(2, ONE, 0));
        cluster.addNode(room(20));

        cluster.settle();

        assertThat(application.containers()).extracting(Grant::size).containsExactly(room(2), room(2));
    }

    @Test
    void smallerPrioritiesGoFirstWhateverTheirShape() {
        TestApplication application = cluster.submit("alice", "default");
        application.ask(AskRow.anywhere(20, ONE, 9), AskRow.anywhere(5, room(2), 1), AskRow.anywhere(10, ONE, 1));
        cluster.addNode(room(4));

        cluster.settle();

        assertThat(application.containers()).extracting(Grant::priority).containsExactly(5, 10, 20);
    }

    @Test
    void anUpdateWithOneBadPartAppliesNothing() {
        cluster.addNode(room(8));
        TestApplication application = running("default", 1);
        List<ContainerId> own = List.of(application.containers().get(0).id());
        List<ContainerId> foreign =
                List.of(running("default", 1).containers().get(0).id());
        AskRow good = AskRow.anywhere(7, ONE, 1);
        AskRow labelled = new AskRow(8, 0, "*", ONE, 1, true, Optional.of("gpu"), Set.of());

        assertRefused(
                Fault.INVALID_RESOURCE,
                "negative",
                () -> application.update(MasterUpdate.of(
                        List.of(good, AskRow.anywhere(8, Resources.of(-1, 1), 1)), own)));
        assertRefused(
                Fault.INVALID_RESOURCE,
                "maximum-allocation-vcores",
                () -> application.ask(good, AskRow.anywhere(8, Resources.of(1024, 5), 1)));
        assertRefused(Fault.INVALID_LABEL, "no node label 'gpu'", () -> application.ask(good, labelled));
        assertRefused(
                Fault.INVALID_RELEASE,
                "does not belong",
                () -> application.update(MasterUpdate.of(List.of(good), foreign)));
        assertRefused(
                Fault.INVALID_BLACKLIST,
                "*",
                () -> application.update(
                        new MasterUpdate(0, List.of(good), own, List.of("*"), List.of(), Optional.empty())));

        cluster.settle();
        assertThat(application.containers()).extracting(Grant::id).isEqualTo(own);
    }

    @Test
    void theLargestNodeCapsAsksOnceNodesHaveHadTimeToRegister() {
        cluster.addNode(room(2));
        TestApplication application = cluster.submit("alice", "default").ask(AskRow.anywhere(1, room(3), 1));

        cluster.elapse(Duration.ofSeconds(10));

        assertRefused(Fault.INVALID_RESOURCE, "the most that any node has", () -> application.ask(room(3), 1));
        application.ask(AskRow.anywhere(1, room(3), 0));
        assertThat(application.report().usage().pendingContainers()).isZero();
    }

    @Test
    void aReleaseIsReportedAsACompletionAndKillsTheProcess() {
        TestNode node = cluster.addNode(room(1));
        TestApplication application = running("default", 1);
        Grant container = application.containers().get(0);

        application.release(container);

        assertThat(application.completions()).extracting(Completion::exitStatus).containsExactly(ExitStatus.ABORTED);
        assertThat(node.heartbeat().orElseThrow().kill()).containsExactly(container.id());
    }

    @Test
    void aFetchedContainerThatNeverStartsExpires() {
        cluster =
                TestCluster.in(conf, Map.of("yarn.resourcemanager.rm.container-allocation.expiry-interval-ms", "5000"));
        TestNode node = cluster.addNode(room(2));
        TestApplication application = cluster.submit("alice", "default").ask(ONE, 2);
        cluster.settle();
        Grant used = application.containers().get(0);
        node.start(used);

        cluster.elapse(Duration.ofSeconds(5));

        assertThat(application.containers()).containsExactly(used);
        assertThat(application.completions())
                .singleElement()
                .extracting(Completion::diagnostics)
                .asString()
                .contains("expired");
    }

    @Test
    void headroomIsBoundedByTheQueueAndByWhatIsFree() {
        cluster.use("plan", new Plan(Map.of("root.small", 0.4, "root.large", 1.0)))
                .addNode(room(10));
        TestApplication small = running("small", 1);
        assertThat(small.heartbeat().headroom()).isEqualTo(room(3));

        running("large", 7);
        assertThat(small.heartbeat().headroom()).isEqualTo(room(2));
    }

    @Test
    void aLabelledAskRunsOnlyInItsPartitionAndOthersNeverDo() {
        cluster.addNode(room(1));
        cluster.addNode(TestCluster.DEFAULT_RACK, "gpu", room(4));
        TestApplication plain = cluster.submit("alice", "default").ask(ONE, 3);
        TestApplication labelled = cluster.submit("bob", "default")
                .ask(new AskRow(1, 9, "*", ONE, 2, true, Optional.of("gpu"), Set.of("db")));

        cluster.settle();

        assertThat(hosts(plain.containers())).containsExactly("host1");
        assertThat(labelled.containers())
                .hasSize(2)
                .allMatch(grant -> grant.partition().equals("gpu")
                        && grant.requestId() == 9
                        && grant.tags().contains("db"));
    }
}
