package dev.bobbin.testkit.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.report.EndedContainer;
import dev.bobbin.cluster.report.EndedContainer.Outcome;
import dev.bobbin.cluster.report.EndedContainers;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What is remembered of containers that have ended. */
class EndedContainersTest extends KernelTest {
    private EndedContainers ended(TestApplication application) {
        return cluster.kernel().reports().endedContainers(application.id());
    }

    private void exitNext(TestApplication application, int status) {
        cluster.settle();
        Grant container = application.containers().get(0);
        cluster.nodeOf(container).exit(container.id(), status);
    }

    @Test
    void theFirstAndTheLatestFailuresOutlastAnyNumberOfOthersTheEndAndARestart() {
        cluster.addNode(room(1));
        TestApplication application = running("default", 2100);
        IntStream.rangeClosed(1, 100).forEach(status -> exitNext(application, status));
        IntStream.range(0, 2000).forEach(unused -> exitNext(application, 0));
        application.finish();
        EndedContainers before = ended(application);

        assertThat(before.counts()).isEqualTo(Map.of(Outcome.FAILED, 100L, Outcome.SUCCEEDED, 2000L));
        assertThat(before.kept())
                .extracting(EndedContainer::exitStatus)
                .hasSize(40)
                .startsWith(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 91, 92, 93, 94, 95, 96, 97, 98, 99, 100, 0);
        assertThat(before.isPartial()).isFalse();
        cluster.restart();
        assertThat(ended(application)).isEqualTo(before);
    }

    @Test
    void anEndIsToldByWhoCausedIt() {
        TestNode node = cluster.addNode(room(5));
        TestApplication application = running("default", 5);
        exitNext(application, ExitStatus.PHYSICAL_MEMORY_EXCEEDED);
        exitNext(application, ExitStatus.STOPPED_BY_MASTER);
        application.release(application.containers().get(0));
        node.reportHealth(false);

        assertThat(ended(application).kept())
                .extracting(EndedContainer::outcome, EndedContainer::exitStatus)
                .containsExactly(
                        tuple(Outcome.FAILED, ExitStatus.PHYSICAL_MEMORY_EXCEEDED),
                        tuple(Outcome.LOST, ExitStatus.ABORTED),
                        tuple(Outcome.LOST, ExitStatus.ABORTED),
                        tuple(Outcome.STOPPED, ExitStatus.STOPPED_BY_MASTER),
                        tuple(Outcome.STOPPED, ExitStatus.ABORTED));
    }

    @Test
    void aPreemptedContainerNamesWhoNeededItsRoom() {
        cluster.addLabel("ssd", false).addNode(TestCluster.DEFAULT_RACK, "ssd", room(1));
        cluster.addNode(room(1));
        TestApplication borrower = running("default", 2);
        TestApplication owner =
                cluster.submit("bob", "default").ask(AskRow.anywhere(1, ONE, 1).in("ssd"));
        cluster.elapse(Duration.ofSeconds(20));

        assertThat(ended(borrower).kept())
                .extracting(EndedContainer::outcome, EndedContainer::preemptedFor)
                .containsExactly(tuple(Outcome.PREEMPTED, Optional.of(owner.id())));
    }

    @Test
    void aLiveApplicationKeepsItsFailuresThroughACrashAndGainsThoseThatNobodySaw() {
        TestNode node = cluster.addNode(room(3));
        TestApplication application = running("default", 3);
        List<Grant> held = application.containers();
        node.exit(held.get(0).id(), 42);

        cluster.restart();
        node.exit(held.get(1).id(), 43);
        node.register();

        assertThat(ended(application).kept())
                .extracting(EndedContainer::id, EndedContainer::node, EndedContainer::exitStatus)
                .containsExactly(
                        tuple(held.get(0).id(), node.spec().id(), 42),
                        tuple(held.get(1).id(), node.spec().id(), 43));
        assertThat(ended(application).counts()).isEqualTo(Map.of(Outcome.FAILED, 2L));
        assertThat(ended(application).isPartial()).isTrue();
    }

    @Test
    void aLongCauseKeepsItsStartAndItsEndAndNoHalfCharacter() {
        TestNode node = cluster.addNode(room(1));
        TestApplication application = running("default", 1);
        String cause = "Exit code 1" + "\uD83D\uDE00".repeat(50_000) + "the last line";
        Completion end = new Completion(application.containers().get(0).id(), 1, cause);
        cluster.kernel().nodes().heartbeat(node.spec().id(), new NodeStatus(true, "", List.of(), List.of(end)));

        String kept = ended(application).kept().get(0).cause();
        assertThat(kept).startsWith("Exit code 1").endsWith("the last line").hasSizeLessThan(2100);
        assertThat(new String(kept.getBytes(UTF_8), UTF_8)).isEqualTo(kept);
    }
}
