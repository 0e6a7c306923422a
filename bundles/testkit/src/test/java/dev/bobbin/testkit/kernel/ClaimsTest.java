package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reservations, and preemption with the kernel choosing the victims. */
class ClaimsTest extends KernelTest {
    private static final Duration GRACE = Duration.ofSeconds(15);

    /** Takes for {@code root.poor} from {@code root.rich}, down to a floor. */
    private void reclaimDownTo(Resources floor) {
        cluster.use("reclaiming", new Plan(Map.of("root.poor", 1.0, "root.rich", 1.0)) {
            @Override
            public List<Proposal> review(PartitionView partition) {
                List<Proposal.Donor> donors =
                        List.of(new Proposal.Donor(partition.leaves().get(1), floor));
                return partition.leaves().get(0).applications().stream()
                        .flatMap(application -> application.asks().stream())
                        .<Proposal>map(ask -> new Proposal.Reclaim(ask, ask.count(), donors, GRACE))
                        .toList();
            }
        });
    }

    @Test
    void byDefaultAnOvertakenContainerGetsAReservationAndRuns() {
        cluster.addNodes(2, room(4));
        TestApplication stream = running("default", 1000);
        TestApplication large = cluster.submit("bob", "default").ask(room(4), 1);

        for (int second = 0; second < 12; second++) {
            stream.complete(1);
            cluster.elapse(Duration.ofSeconds(1));
        }

        assertThat(large.containers()).hasSize(1);
        assertThat(stream.containers()).hasSize(4);
    }

    @Test
    void nothingIsReservedWhileNothingOvertakes() {
        cluster.addNode(room(4));
        running("default", 4);
        TestApplication large = cluster.submit("bob", "default").ask(room(4), 1);

        cluster.elapse(Duration.ofMinutes(1));

        assertThat(large.report().usage().reservedContainers()).isZero();
    }

    @Test
    void aReservationLeavesOtherWorkWhatItDoesNotNeed() {
        cluster = TestCluster.in(conf, Map.of("yarn.resource-types", "yarn.io/gpu"));
        cluster.addNode(Resources.of(8192, 8, 1));
        cluster.submit("alice", "default").ask(Resources.of(1024, 1, 1), 2);
        running("default", 1);
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(cluster.queue("root").usage().reservedContainers()).isEqualTo(1);

        assertThat(running("default", 99).containers()).hasSize(5);
    }

    @Test
    void aReservationMovesOnFromANodeWhereNothingEnds() {
        cluster.addNode(room(4));
        running("default", 1);
        cluster.addNode(room(4));
        TestApplication stream = cluster.submit("alice", "default");
        stream.update(new MasterUpdate(
                0, List.of(AskRow.anywhere(1, ONE, 9999)), List.of(), List.of("host1"), List.of(), Optional.empty()));
        cluster.settle();
        TestApplication large = cluster.submit("bob", "default").ask(room(4), 1);

        for (int step = 0; step < 40 && large.containers().isEmpty(); step++) {
            stream.complete(1);
            cluster.elapse(Duration.ofSeconds(10));
        }

        assertThat(hosts(large.containers())).containsExactly("host2");
    }

    @Test
    void victimsComeFromOneNodeAndAreNoMoreThanNeeded() {
        reclaimDownTo(Resources.NONE);
        cluster.addNodes(3, room(4));
        TestApplication rich = running("rich", 12);
        TestApplication poor = cluster.submit("bob", "poor").ask(room(3), 1);

        cluster.elapse(GRACE);
        assertThat(hosts(rich.heartbeat().warned())).containsExactly("host3", "host3", "host3");
        assertThat(rich.completions()).isEmpty();

        cluster.elapse(Duration.ofMinutes(1));
        assertThat(rich.completions()).hasSize(3);
        assertThat(poor.containers()).hasSize(1);
    }

    @Test
    void nobodyIsWarnedIfTheDonorsSlackIsNotEnoughForTheClaimant() {
        reclaimDownTo(room(2));
        cluster.addNode(room(4));
        TestApplication rich = running("rich", 4);
        cluster.submit("bob", "poor").ask(room(3), 1);

        cluster.elapse(Duration.ofMinutes(1));

        assertThat(rich.heartbeat().warned()).isEmpty();
        assertThat(rich.containers()).hasSize(4);
    }

    @Test
    void nobodyIsWarnedOnANodeThatTheClaimantAvoids() {
        reclaimDownTo(Resources.NONE);
        cluster.addNodes(2, room(1));
        TestApplication rich = running("rich", 2);
        cluster.submit("bob", "poor")
                .update(new MasterUpdate(
                        0,
                        List.of(AskRow.anywhere(1, ONE, 2)),
                        List.of(),
                        List.of("host2"),
                        List.of(),
                        Optional.empty()));

        cluster.elapse(Duration.ofMinutes(1));

        assertThat(hosts(rich.containers())).containsExactly("host2");
    }

    @Test
    void oneLargeVictimServesSeveralSmallContainersAndItsMasterIsSpared() {
        reclaimDownTo(Resources.NONE);
        cluster.addNode(room(5));
        TestApplication rich = cluster.submit("alice", "rich", ONE);
        cluster.settle();
        rich.startMaster();
        rich.ask(room(4), 9);
        cluster.settle();
        rich.heartbeat();
        TestApplication poor = cluster.submit("bob", "poor").ask(ONE, 4);

        cluster.elapse(Duration.ofSeconds(16));

        assertThat(poor.containers()).hasSize(4);
        assertThat(rich.report().preempted()).isEqualTo(new ApplicationReport.Preempted(room(4), 0, 1));
    }

    @Test
    void roomThatComesByItselfDuringTheGraceSparesTheVictim() {
        reclaimDownTo(Resources.NONE);
        cluster.addNodes(2, room(1));
        TestApplication rich = running("rich", 2);
        TestApplication poor = cluster.submit("bob", "poor").ask(ONE, 1);
        cluster.elapse(Duration.ofSeconds(5));
        assertThat(hosts(rich.heartbeat().warned())).containsExactly("host2");

        rich.complete(1);
        cluster.elapse(Duration.ofMinutes(1));

        assertThat(hosts(poor.containers())).containsExactly("host1");
        assertThat(rich.report().preempted()).isEqualTo(ApplicationReport.Preempted.NONE);
    }

    @Test
    void headroomLeavesOutWhatIsReservedForOthers() {
        cluster.addNode(room(4));
        TestApplication small = running("default", 4);
        cluster.submit("bob", "default").ask(room(3), 1);
        cluster.settle();
        small.complete(1).ask(ONE, 1);
        cluster.elapse(Duration.ofSeconds(1));

        small.complete(2);

        assertThat(small.heartbeat().headroom()).isEqualTo(Resources.NONE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rich", "poor"})
    void anOrdinaryReservationNeitherCostsVictimsNorStandsInForPreemption(String reserver) {
        AtomicBoolean reserves = new AtomicBoolean(true);
        cluster.use("both", new Plan(Map.of("root.poor", 1.0, "root.rich", 1.0)) {
                    @Override
                    public List<Proposal> review(PartitionView partition) {
                        QueueView leaf = partition.leaves().get(reserves.get() && reserver.equals("rich") ? 1 : 0);
                        List<Proposal.Donor> donors =
                                List.of(new Proposal.Donor(partition.leaves().get(1), Resources.NONE));
                        return leaf.applications().stream()
                                .flatMap(application -> application.asks().stream())
                                .map(ask -> reserves.get()
                                        ? Proposal.reserve(ask)
                                        : new Proposal.Reclaim(ask, 1, donors, GRACE))
                                .toList();
                    }
                })
                .addNode(room(4));
        TestApplication rich = running("rich", 4).ask(room(3), 1);
        TestApplication poor = cluster.submit("bob", "poor").ask(ONE, 1);
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(cluster.queue("root." + reserver).usage().reservedContainers())
                .isEqualTo(1);

        reserves.set(false);
        cluster.elapse(Duration.ofMinutes(1));

        assertThat(poor.containers()).hasSize(1);
        assertThat(rich.completions())
                .singleElement()
                .extracting(Completion::diagnostics)
                .asString()
                .contains(poor.id().toString());
    }
}
