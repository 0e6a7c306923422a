package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which policies are put out of force, and which are not. */
class StallsTest extends KernelTest {
    private final List<PolicyReport.Failure> heard = new ArrayList<>();

    @BeforeEach
    void listen() {
        cluster.use("plan", new Plan(Map.of("root.a", 0.5, "root.b", 1.0)));
        cluster.kernel().listen(new ClusterListener() {
            @Override
            public void policyFailed(PolicyReport.Failure failure) {
                heard.add(failure);
            }
        });
    }

    private void proposing(Function<PartitionView, Optional<Proposal>> logic) {
        cluster.use("candidate", new Scheduler() {
            @Override
            public Optional<Proposal> propose(PartitionView partition) {
                return logic.apply(partition);
            }

            @Override
            public List<Proposal> review(PartitionView partition) {
                return List.of();
            }
        });
    }

    private void assertReplacedSoon(String cause) {
        cluster.elapse(Duration.ofMillis(1500));
        assertThat(heard).isEmpty();
        cluster.elapse(Duration.ofMillis(1500));
        assertThat(heard).singleElement().satisfies(failure -> {
            assertThat(failure.name()).isEqualTo("candidate");
            assertThat(failure.cause()).contains(cause);
        });
    }

    @Test
    void oneThatPlacesNothingIsReplaced() {
        cluster.addNode(room(4));
        proposing(partition -> Optional.empty());
        TestApplication application = cluster.submit("alice", "b").ask(ONE, 2);

        assertReplacedSoon("placed nothing for 2000 ms");
        assertThat(application.containers()).hasSize(2);
    }

    @Test
    void oneThatOverfillsANodeIsReplaced() {
        cluster.addNodes(2, room(2));
        proposing(partition -> partition
                .root()
                .nextAsk()
                .map(ask -> Proposal.place(ask, partition.nodes().iterator().next())));
        TestApplication application = cluster.submit("alice", "b").ask(ONE, 4);

        assertReplacedSoon("the policy chose node host1");
        assertThat(hosts(application.containers())).containsExactly("host1", "host1", "host2", "host2");
    }

    @Test
    void oneThatInsistsOnAQueueAtItsMaximumIsReplaced() {
        cluster.addNode(room(4));
        proposing(partition -> partition.leaves().get(0).applications().stream()
                .flatMap(application -> application.asks().stream())
                .findFirst()
                .map(Proposal::place));
        TestApplication favourite = cluster.submit("alice", "a").ask(ONE, 4);
        TestApplication other = cluster.submit("bob", "b").ask(ONE, 1);

        assertReplacedSoon("the maximum of queue root.a");
        assertThat(favourite.containers()).hasSize(2);
        assertThat(other.containers()).hasSize(1);
    }

    private void proposingWholeAsks() {
        proposing(partition -> partition
                .root()
                .nextAsk()
                .map(ask ->
                        new Proposal.Place(Collections.nCopies(ask.count(), new Placement(ask, Optional.empty())))));
    }

    @Test
    void oneThatProposesAGroupLargerThanItsQueueIsReplaced() {
        cluster.addNode(room(4));
        proposingWholeAsks();
        cluster.submit("alice", "a").ask(ONE, 3);

        assertReplacedSoon("the maximum of queue root.a");
    }

    @Test
    void aGroupThatWaitsForRoomIsNoFault() {
        cluster.addNode(room(4));
        running("b", 2);
        proposingWholeAsks();
        cluster.submit("alice", "b").ask(ONE, 3);

        cluster.elapse(Duration.ofMinutes(1));

        assertThat(heard).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"idle", "no nodes", "full", "at its maximum", "too large", "blacklisted", "not local"})
    void placingNothingIsNoFaultWhereNothingCanBePlaced(String situation) {
        arrange(situation);
        proposing(partition -> Optional.empty());

        cluster.elapse(Duration.ofMinutes(1));

        assertThat(heard).isEmpty();
    }

    private void arrange(String situation) {
        if (!situation.equals("no nodes")) {
            cluster.addNodes(2, room(2));
        }
        AskRow one = AskRow.anywhere(1, ONE, 1);
        switch (situation) {
            case "no nodes", "full" -> running("b", 9);
            case "at its maximum" -> running("a", 9);
            case "too large" -> cluster.submit("bob", "b").ask(room(3), 1);
            case "blacklisted" ->
                cluster.submit("bob", "b")
                        .update(new MasterUpdate(
                                0,
                                List.of(one),
                                List.of(),
                                List.of(TestCluster.DEFAULT_RACK),
                                List.of(),
                                Optional.empty()));
            case "not local" -> {
                running("b", 2);
                cluster.use(
                        "patient",
                        new Plan(Map.of("root.b", 1.0), (ask, nodes) -> new LocalityDelay.Offers(1000, 1000)));
                cluster.submit("bob", "b")
                        .ask(one, one.at("host1", 1, true), one.at(TestCluster.DEFAULT_RACK, 1, true));
            }

            default -> assertThat(situation).isEqualTo("idle");
        }
    }

    @Test
    void mistakesNowAndThenAreForgiven() {
        cluster.addNodes(2, room(2));
        TestApplication filler = running("b", 2);
        proposing(partition -> partition
                .root()
                .nextAsk()
                .map(ask -> Proposal.place(ask, partition.nodes().iterator().next())));

        for (int round = 0; round < 10; round++) {
            filler.ask(AskRow.anywhere(5, ONE, 1));
            cluster.settle();
            filler.ask(AskRow.anywhere(5, ONE, 0));
            cluster.elapse(Duration.ofSeconds(3));
        }

        assertThat(heard).isEmpty();
    }

    private static double recurse(DoubleSupplier atEachLevel) {
        return atEachLevel.getAsDouble() + recurse(atEachLevel);
    }

    private void measuring(DoubleSupplier share) {
        cluster.kernel().policies().adopt(new PreparedPolicy.OfCalculator("measure", new Calculator() {
            @Override
            public boolean enforces(ResourceType type) {
                return true;
            }

            @Override
            public double share(Resources part, Resources whole) {
                return share.getAsDouble();
            }
        }));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOverflowIsBlamedOnThePolicyThatUsedUpTheStack(boolean isSchedulers) {
        cluster.addNode(room(1));
        measuring(() -> isSchedulers ? 0 : recurse(() -> 0));
        proposing(partition -> {
            DoubleSupplier asking = () -> partition.share(ONE, ONE);
            double share = isSchedulers ? recurse(asking) : asking.getAsDouble();
            return partition.root().nextAsk().filter(ask -> share >= 0).map(Proposal::place);
        });

        assertThat(running("b", 1).containers()).hasSize(1);
        assertThat(heard).singleElement().satisfies(failure -> {
            assertThat(failure.name()).isEqualTo(isSchedulers ? "candidate" : "measure");
            assertThat(failure.cause()).contains("StackOverflowError");
        });
    }

    @Test
    void anExceptionWhoseMessageThrowsIsStillOnlyThePolicysFault() {
        cluster.addNode(room(1));
        proposing(partition -> {
            throw new IllegalStateException() {
                @Override
                public String getMessage() {
                    throw new UnsupportedOperationException();
                }
            };
        });

        assertThat(running("b", 1).containers()).hasSize(1);
        assertThat(heard).hasSize(1);
    }
}
