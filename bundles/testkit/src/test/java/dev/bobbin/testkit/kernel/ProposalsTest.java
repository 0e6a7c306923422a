package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProposalsTest extends KernelTest {
    private static Scheduler proposing(Function<AskView, Proposal> proposal) {
        return new Scheduler() {
            @Override
            public Optional<Proposal> propose(PartitionView partition) {
                return partition.root().nextAsk().map(proposal);
            }
        };
    }

    /** Reviews the largest ask that waits, with the first node. */
    private static Scheduler reviewing(BiFunction<AskView, NodeView, Proposal> proposal) {
        return new Scheduler() {
            @Override
            public List<Proposal> review(PartitionView partition) {
                AskView starved = partition.leaves().get(0).applications().stream()
                        .flatMap(application -> application.asks().stream())
                        .max(Comparator.comparingLong(ask -> ask.shape().memory()))
                        .orElseThrow();
                return List.of(
                        proposal.apply(starved, partition.nodes().iterator().next()));
            }
        };
    }

    private static Proposal gang(AskView ask, int size) {
        return new Proposal.Place(Collections.nCopies(size, new Placement(ask, Optional.empty())));
    }

    @Test
    void ranksOrderQueuesAndThenApplications() {
        cluster.use("even", new Plan(Map.of("root.a", 1.0, "root.b", 1.0)) {
            @Override
            public Rank rank(QueueView queue) {
                return Rank.of(queue.used().memory());
            }

            @Override
            public Rank rank(ApplicationView application) {
                return Rank.of(application.used().memory());
            }
        });
        List<TestApplication> applications = Stream.of("a", "b", "b")
                .map(queue -> cluster.submit("alice", queue).ask(ONE, 99))
                .toList();
        cluster.addNode(room(12));

        cluster.settle();

        assertThat(applications)
                .extracting(application -> application.containers().size())
                .containsExactly(6, 3, 3);
    }

    @Test
    void aQueueStopsAtItsMaximumAndGoesOnAsSoonAsItsUsageFalls() {
        cluster.use("plan", new Plan(Map.of("root.a", 0.3, "root.b", 1.0))).addNode(room(10));
        TestApplication capped = cluster.submit("alice", "a").ask(ONE, 99);
        TestApplication other = cluster.submit("bob", "b").ask(ONE, 2);
        cluster.settle();
        assertThat(capped.containers()).hasSize(3);
        assertThat(other.containers()).hasSize(2);

        capped.complete(2);
        cluster.settle();
        assertThat(capped.heartbeat().granted()).hasSize(2);
    }

    @Test
    void aMasterAboveItsQueuesMaximumIsToldThatWaitingWillNotHelp() {
        cluster.use("plan", new Plan(Map.of("root.a", 0.2))).addNode(room(10));
        TestApplication application = cluster.submit("alice", "a", room(3));

        cluster.settle();

        assertThat(application.report().diagnostics())
                .contains("maximum of queue root.a", "is memory-mb=2048", "can never run as configured");
    }

    @Test
    void theRulesLimitsHoldUnderASchedulerThatInheritsThem() {
        cluster.use("plan", new Plan(Map.of("root.a", 1.0)) {
            @Override
            public Optional<Refusal> limit(AskView ask) {
                return ask.application().user().used().vcores() < 2
                        ? Optional.empty()
                        : Optional.of(Refusal.notNow(Refusal.Reason.USER_LIMIT, "alice"));
            }
        });
        cluster.use("greedy", proposing(Proposal::place)).addNode(room(10));
        TestApplication application = running("a", 9);
        assertThat(application.containers()).hasSize(2);

        application.complete(1);
        cluster.settle();
        assertThat(application.heartbeat().granted()).hasSize(1);
    }

    @Test
    void aSchedulerCannotOverfillANode() {
        cluster.use(
                "stubborn",
                proposing(ask -> Proposal.place(
                        ask,
                        ask.application().queue().partition().nodes().iterator().next())));
        cluster.addNodes(2, room(2));

        assertThat(hosts(running("default", 9).containers())).containsExactly("host1", "host1");
    }

    @Test
    void aSchedulerCannotGrantMoreThanWasAskedFor() {
        cluster.use("generous", proposing(ask -> gang(ask, ask.count() + 1))).addNode(room(9));

        assertThat(running("default", 2).containers()).isEmpty();
    }

    @Test
    void placementsProposedTogetherAreGrantedAllOrNone() {
        cluster.addNodes(2, room(2));
        TestApplication earlier = running("default", 2);
        cluster.use("gangs", proposing(ask -> gang(ask, ask.count())));
        TestApplication gang = running("default", 3);
        assertThat(gang.containers()).isEmpty();

        TestApplication small = running("default", 1);
        assertThat(small.containers()).as("the refused gang holds nothing").hasSize(1);

        earlier.complete(2);
        cluster.settle();
        assertThat(gang.containers()).hasSize(3);
    }

    @Test
    void aReservationKeepsSmallWorkOffANodeUntilTheLargeContainerFits() {
        cluster.use("reserving", reviewing((ask, node) -> new Proposal.Reserve(ask, Optional.of(node))))
                .addNode(room(3));
        TestApplication small = running("default", 99);
        TestApplication large = cluster.submit("bob", "default").ask(room(2), 1);
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(large.report().usage().reserved()).isEqualTo(room(2));

        small.complete(1);
        cluster.settle();
        assertThat(small.containers()).hasSize(2);

        small.complete(2);
        cluster.settle();
        assertThat(large.containers()).hasSize(1);
        assertThat(small.containers()).hasSize(1);
    }

    private TestApplication warnedFor(TestApplication claimant) {
        cluster.use(
                "preempting",
                reviewing((ask, node) ->
                        new Proposal.Preempt(List.copyOf(node.containers()), ask, Duration.ofSeconds(15))));
        cluster.addNode(room(1));
        TestApplication victim = running("default", 1);
        claimant.ask(AskRow.anywhere(1, ONE, 1));
        cluster.elapse(Duration.ofSeconds(15));
        assertThat(victim.heartbeat().warned()).isEqualTo(victim.containers()).hasSize(1);
        return victim;
    }

    @Test
    void preemptionWarnsAndThenKillsNamingTheClaimant() {
        TestApplication claimant = cluster.submit("bob", "default");
        TestApplication victim = warnedFor(claimant);

        cluster.elapse(Duration.ofSeconds(1));

        assertThat(victim.completions()).singleElement().satisfies(completion -> {
            assertThat(completion.exitStatus()).isEqualTo(ExitStatus.PREEMPTED);
            assertThat(completion.diagnostics()).contains(claimant.id().toString());
        });
        assertThat(victim.report().preempted()).isEqualTo(new ApplicationReport.Preempted(ONE, 0, 1));
        assertThat(victim.report().preemptedSeconds()).isEqualTo(victim.report().resourceSeconds());
        assertThat(victim.report().preemptedSeconds().vcores()).isBetween(15L, 16L);
        assertThat(claimant.containers()).hasSize(1);
    }

    @Test
    void aVictimIsSparedIfTheClaimantNoLongerWaits() {
        TestApplication claimant = cluster.submit("bob", "default");
        TestApplication victim = warnedFor(claimant);

        claimant.ask(AskRow.anywhere(1, ONE, 0));
        cluster.elapse(Duration.ofSeconds(1));

        assertThat(victim.containers()).hasSize(1);
        assertThat(victim.heartbeat().warned()).isEmpty();
    }

    @Test
    void aCompletionOnAFullClusterCostsTheSchedulerOneTurnAndNotOneForEachWaitingApplication() {
        AtomicInteger turns = new AtomicInteger();
        cluster.use("counting", proposing(ask -> {
            turns.incrementAndGet();
            return Proposal.place(ask);
        }));
        cluster.addNodes(50, room(2));
        TestApplication first = running("default", 100);
        IntStream.range(0, 500)
                .forEach(unused -> cluster.submit("bob", "default").ask(ONE, 5));
        cluster.settle();
        turns.set(0);

        first.complete(1);
        cluster.settle();

        assertThat(turns).as("one grant, and one refusal that closes the shape").hasValue(2);
    }
}
