package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.testkit.TestApplication;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Requests whose containers are granted all at once. */
class GangsTest extends KernelTest {
    private TestApplication gang(String queue, int containers) {
        return cluster.submit("bob", queue)
                .ask(AskRow.request(1, ONE, containers, Set.of(AskRow.GANG), Constraint.none()));
    }

    @Test
    void twoThatDoNotFitTogetherRunOneAfterTheOther() {
        cluster.addNodes(2, room(2));
        TestApplication first = gang("default", 3);
        TestApplication second = gang("default", 3);
        cluster.elapse(Duration.ofSeconds(5));
        assertThat(first.containers()).hasSize(3);
        assertThat(second.containers()).isEmpty();
        assertThat(cluster.kernel().reports().waits(second.id()))
                .singleElement()
                .satisfies(wait -> assertThat(wait.text()).contains("3 containers of a gang", "only 1 would fit"));

        first.containers().forEach(first::release);
        cluster.settle();
        assertThat(second.containers()).hasSize(3);
    }

    @Test
    void aStreamOfSmallWorkDoesNotStarveIt() {
        cluster.addNodes(2, room(2));
        TestApplication resident = running("default", 4);
        TestApplication gang = gang("default", 4);
        TestApplication small = running("default", 100);
        for (Grant container : resident.containers()) {
            cluster.elapse(Duration.ofSeconds(2));
            resident.release(container);
            cluster.elapse(Duration.ofSeconds(2));
            small.containers().forEach(small::release);
        }
        cluster.settle();
        assertThat(gang.containers()).hasSize(4);
    }

    @Test
    void aBacklogBehindAHoldCostsFewTurnsAndStillRunsAsRoomComes() {
        AtomicInteger turns = new AtomicInteger();
        cluster.use("counting", new Plan(Map.of("root.a", 1.0)) {
                    @Override
                    public Optional<Proposal> propose(PartitionView partition) {
                        turns.incrementAndGet();
                        return partition.root().nextAsk().map(Proposal::place);
                    }
                })
                .addNodes(4, room(1));
        TestApplication resident = running("a", 2);
        List<TestApplication> backlog = new ArrayList<>(List.of(gang("a", 4)));
        cluster.elapse(Duration.ofSeconds(2));
        IntStream.range(0, 100).forEach(unused -> backlog.add(gang("a", 2)));
        cluster.settle();

        turns.set(0);
        cluster.elapse(Duration.ofSeconds(20));
        assertThat(turns).hasValueBetween(20, 100);

        resident.finish();
        cluster.settle();
        assertThat(backlog.get(0).containers()).hasSize(4);
        backlog.get(0).finish();
        cluster.settle();
        assertThat(backlog.subList(1, 4))
                .extracting(each -> each.containers().size())
                .containsExactly(2, 2, 0);
    }

    @Test
    void whatIsLeftOfOneIsGrantedAsSoonAsItFits() {
        cluster.addNode(room(3));
        Set<String> tags = Set.of(AskRow.GANG + "=training");
        TestApplication application = cluster.submit("bob", "default")
                .ask(
                        AskRow.request(1, ONE, 2, tags, Constraint.none()),
                        AskRow.request(2, ONE, 2, tags, Constraint.none()));
        cluster.settle();
        application.ask(AskRow.request(2, ONE, 0, tags, Constraint.none()));
        cluster.settle();
        assertThat(application.containers()).hasSize(2);
    }

    @Test
    void oneThatCanNeverFitKeepsNoRoomFromOthers() {
        cluster.use("plan", new Plan(Map.of("root.a", 0.5, "root.b", 1.0))).addNodes(2, room(2));
        TestApplication beyondItsQueue = gang("a", 3);
        TestApplication beyondTheCluster = gang("b", 5);
        cluster.elapse(Duration.ofSeconds(5));
        assertThat(running("b", 4).containers()).hasSize(4);
        assertThat(beyondItsQueue.containers()).isEmpty();
        assertThat(beyondTheCluster.containers()).isEmpty();
        assertThat(beyondItsQueue.report().diagnostics()).contains("can never run", "the maximum of queue root.a");
        assertThat(beyondTheCluster.report().diagnostics()).contains("can never run", "all nodes have");
    }

    @Test
    void requestsOfOneNameWaitForEachOther() {
        cluster.addNode(room(3));
        Set<String> tags = Set.of(AskRow.GANG + "=training");
        TestApplication application = cluster.submit("bob", "default")
                .ask(
                        AskRow.request(1, ONE, 2, tags, Constraint.none()),
                        AskRow.request(2, room(2), 1, tags, Constraint.none()));
        cluster.settle();
        assertThat(application.containers()).isEmpty();

        cluster.addNode(room(1));
        cluster.elapse(Duration.ofSeconds(15));
        assertThat(application.containers()).hasSize(3);
    }

    @Test
    void oneBeyondTheLimitIsRefused() {
        assertRefused(KernelException.Fault.INVALID_RESOURCE, "up to 4096 containers", () -> gang("default", 4097));
    }

    @Test
    void oneBeyondItsGuaranteeGivesWayToGuaranteedWorkWhileNothingMoves() {
        cluster.use("plan", new Plan(Map.of("root.prod", 1.0, "root.dev", 1.0)) {
                    @Override
                    double guaranteeOf(String queue) {
                        return queue.equals("root.prod") ? 0.9 : 0.1;
                    }
                })
                .addNodes(3, room(1));
        TestApplication service = running("prod", 1);
        TestApplication gang = gang("dev", 3);
        cluster.elapse(Duration.ofSeconds(2));
        TestApplication job = running("prod", 1);
        assertThat(job.report().diagnostics()).contains("kept for a gang of " + gang.id());

        cluster.elapse(Duration.ofSeconds(20));
        assertThat(job.containers()).hasSize(1);
        List.of(service, job).forEach(TestApplication::finish);
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(gang.containers()).hasSize(3);
    }

    @Test
    void anApplicationThatNeedsMoreInOrderToEndIsNotDeadlockedByIt() {
        cluster.addNodes(2, room(1));
        TestApplication resident = running("default", 1);
        gang("default", 2);
        cluster.elapse(Duration.ofSeconds(2));
        resident.ask(ONE, 1);
        cluster.elapse(Duration.ofMinutes(6));
        assertThat(resident.containers()).hasSize(2);
    }
}
