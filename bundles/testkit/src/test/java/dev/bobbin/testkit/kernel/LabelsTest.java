package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Partitions, and the lending of those that are not exclusive. */
class LabelsTest extends KernelTest {
    private TestApplication asking(String label, int count) {
        TestApplication application = cluster.submit("alice", "default")
                .ask(AskRow.anywhere(1, ONE, count).in(label));
        cluster.settle();
        return application;
    }

    private void addLabelledNode(String label, boolean isExclusive) {
        cluster.addLabel(label, isExclusive).addNode(TestCluster.DEFAULT_RACK, label, room(2));
    }

    @Test
    void unlabelledWorkBorrowsOnlyWhatIsNotExclusiveAndOnlyWhenItMust() {
        cluster.addNode(room(2));
        addLabelledNode("gpu", true);
        addLabelledNode("ssd", false);
        assertThat(hosts(asking("", 9).containers())).containsExactly("host1", "host1", "host3", "host3");
        assertThat(cluster.kernel().reports().partitions())
                .extracting(
                        PartitionReport::name, partition -> partition.borrowed().memory())
                .containsExactly(tuple("", 0L), tuple("gpu", 0L), tuple("ssd", 2048L));
    }

    @Test
    void aLoanIsTakenBackAfterItsGraceAsFarAsLabelledWorkNeedsIt() {
        cluster.addNode(room(1));
        addLabelledNode("ssd", false);
        TestApplication borrower = running("default", 3);
        TestApplication owner = asking("ssd", 1);

        cluster.elapse(Duration.ofSeconds(10));
        assertThat(borrower.completions()).isEmpty();
        cluster.elapse(Duration.ofSeconds(10));
        assertThat(borrower.completions()).extracting(Completion::exitStatus).containsExactly(ExitStatus.PREEMPTED);
        assertThat(hosts(owner.containers())).containsExactly("host2");
    }

    @Test
    void aRelabelledNodeKeepsItsContainersAndServesItsNewPartition() {
        cluster.addLabel("gpu", true).addNode(room(2));
        TestApplication resident = running("default", 1);
        TestApplication labelled = asking("gpu", 2);
        assertThat(labelled.containers()).isEmpty();

        cluster.kernel()
                .labels()
                .apply(new Labelling(
                        Map.of("gpu", true), Map.of(new NodeId("host1", Labelling.ANY_PORT), "gpu"), Map.of()));
        cluster.settle();
        assertThat(resident.containers()).hasSize(1);
        assertThat(labelled.containers()).hasSize(1);
    }

    @Test
    void aLabelGoesOnlyWhenNobodyWaitsForIt() {
        cluster.addLabel("gpu", true).addNode(room(1));
        TestApplication application = asking("gpu", 1);
        assertRefused(
                KernelException.Fault.INVALID_REQUEST,
                application.id() + " uses it",
                () -> cluster.kernel().labels().apply(Labelling.NONE));

        application.finish();
        cluster.kernel().labels().apply(Labelling.NONE);
        assertRefused(KernelException.Fault.INVALID_LABEL, "no node label 'gpu'", () -> asking("gpu", 1));
    }

    @Test
    void aNodeThatReportsAnUnknownLabelJoinsItOnceItIsAdded() {
        cluster.addNode(spec -> spec.withCapacity(room(1)).labelled("gpu", Map.of()));
        assertThat(cluster.kernel().reports().partitions())
                .extracting(PartitionReport::nodes)
                .containsExactly(1);
        cluster.addLabel("gpu", true);
        assertThat(cluster.kernel().reports().partitions())
                .extracting(PartitionReport::nodes)
                .containsExactly(0, 1);
    }

    @Test
    void aGangTakesBackItsNodesToo() {
        cluster.addNode(room(1));
        addLabelledNode("ssd", false);
        TestApplication borrower = running("default", 2);
        TestApplication gang = cluster.submit("bob", "default")
                .ask(AskRow.request(1, ONE, 2, Set.of(AskRow.GANG), Constraint.none())
                        .in("ssd"));
        cluster.elapse(Duration.ofSeconds(20));
        assertThat(borrower.completions()).hasSize(1);
        assertThat(gang.containers()).hasSize(2);
    }

    @Test
    void aGangTakesBackAPartitionThatIsWhollyLent() {
        cluster.addNode(room(1));
        addLabelledNode("ssd", false);
        running("default", 3);
        TestApplication gang = cluster.submit("bob", "default")
                .ask(AskRow.request(1, ONE, 2, Set.of(AskRow.GANG), Constraint.none())
                        .in("ssd"));
        cluster.elapse(Duration.ofSeconds(20));
        assertThat(gang.containers()).hasSize(2);
    }

    @Test
    void fitMentionsWhatCouldBeBorrowed() {
        cluster.addNode(room(1));
        addLabelledNode("ssd", false);
        FitReport report = cluster.kernel()
                .reports()
                .fit(new FitQuery(
                        User.named("alice"),
                        "default",
                        Optional.empty(),
                        Optional.empty(),
                        List.of(new FitQuery.Group(ONE, 2))));
        assertThat(report.toString()).contains("idle nodes of ssd");
    }
}
