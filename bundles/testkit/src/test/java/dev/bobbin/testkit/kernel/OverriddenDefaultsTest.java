package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The kernel's choices of borrowers, victims and nodes, and what a policy may say of them. */
class OverriddenDefaultsTest extends KernelTest {
    private static int held(TestApplication application) {
        return application.containers().size();
    }

    private TestNode addLender(int containers) {
        return cluster.addLabel("ssd", false).addNode(TestCluster.DEFAULT_RACK, "ssd", room(containers));
    }

    @Test
    void loansAndContainersAtHomeTogetherStayWithinAQueuesMaximum() {
        cluster.use("plan", new Plan(Map.of("root.capped", 0.5, "root.free", 1.0)))
                .addNode(room(4));
        TestApplication resident = running("free", 4);
        addLender(20);
        TestApplication capped = cluster.submit("alice", "capped").ask(ONE, 9);
        TestApplication free = cluster.submit("bob", "free").ask(ONE, 9);
        cluster.settle();
        assertThat(List.of(held(capped), held(free))).containsExactly(2, 9);

        resident.finish();
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(held(capped)).isEqualTo(2);

        capped.complete(1);
        cluster.settle();
        assertThat(hosts(capped.containers())).containsExactly("host2", "host1");
    }

    @Test
    void loansStayWithinAQueuesMaximumInThePartitionThatLends() {
        cluster.use("plan", new Plan(Map.of("root.capped", 0.5, "root.free", 1.0)))
                .addNode(room(20));
        running("free", 20);
        addLender(4);
        TestApplication capped = cluster.submit("alice", "capped").ask(ONE, 9);
        cluster.settle();
        assertThat(held(capped)).isEqualTo(2);
    }

    @Test
    void borrowersTakeTurnsUnlessTheSchedulerChoosesAmongThem() {
        cluster.addNode(room(1));
        running("default", 1);
        List<TestApplication> waiting = Stream.of("alice", "bob", "carol")
                .map(user -> cluster.submit(user, "default").ask(ONE, 4))
                .toList();
        addLender(3);
        cluster.settle();
        assertThat(waiting).extracting(OverriddenDefaultsTest::held).containsExactly(1, 1, 1);

        cluster.use("choosy", new Scheduler() {
            @Override
            public List<? extends AskView> borrowers(PartitionView lender, List<? extends AskView> asks) {
                return asks.stream()
                        .filter(ask -> !ask.application().user().name().equals("alice"))
                        .sorted(Comparator.comparing(ask -> -ask.application().arrival()))
                        .toList();
            }
        });
        addLender(4);
        cluster.settle();
        assertThat(waiting).extracting(OverriddenDefaultsTest::held).containsExactly(1, 2, 4);
        addLender(4);
        cluster.settle();
        assertThat(waiting).extracting(OverriddenDefaultsTest::held).containsExactly(1, 4, 4);
    }

    /** Takes one container for the user "claimant" from anybody. */
    private record Reclaiming(Optional<Comparator<ContainerView>> victimOrder) implements Scheduler {
        @Override
        public List<Proposal> review(PartitionView partition) {
            List<Proposal.Donor> all = List.of(new Proposal.Donor(partition.root(), Resources.NONE));
            return partition.leaves().get(0).applications().stream()
                    .filter(application -> application.user().name().equals("claimant"))
                    .flatMap(application -> application.asks().stream())
                    .<Proposal>map(ask -> new Proposal.Reclaim(ask, 1, all, Duration.ZERO))
                    .toList();
        }
    }

    /** Four containers, two to a node, of which each is younger than the one before. */
    private List<TestApplication> fourInTurn() {
        List<TestApplication> all = new ArrayList<>();
        for (int index = 0; index < 4; index++) {
            all.add(running("default", 1));
            cluster.elapse(Duration.ofSeconds(1));
        }
        return all;
    }

    private static Optional<Comparator<ContainerView>> secondFirst() {
        return Optional.of(
                Comparator.comparing(container -> container.application().arrival() != 2));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theNewestGivesWayUnlessTheSchedulerHasAnOrder(boolean hasOrder) {
        cluster.use("reclaiming", new Reclaiming(hasOrder ? secondFirst() : Optional.empty()))
                .addNodes(2, room(2));
        List<TestApplication> donors = fourInTurn();
        cluster.submit("claimant", "default").ask(ONE, 1);
        cluster.elapse(Duration.ofSeconds(3));

        assertThat(donors).filteredOn(each -> held(each) == 0).containsExactly(donors.get(hasOrder ? 1 : 3));
    }

    @Test
    void loansAreTakenBackInTheSchedulersOrder() {
        cluster.use("ordering", new Reclaiming(secondFirst()));
        Stream.of(1, 2, 1).forEach(this::addLender);
        List<TestApplication> borrowers = fourInTurn();
        cluster.submit("owner", "default").ask(AskRow.anywhere(1, ONE, 1).in("ssd"));
        cluster.elapse(Duration.ofSeconds(20));

        assertThat(borrowers).filteredOn(each -> held(each) == 0).containsExactly(borrowers.get(1));
    }

    @Test
    void anOrderThatThrowsPutsItsSchedulerOutOfForce() {
        cluster.use(
                "broken",
                new Reclaiming(Optional.of(
                        (one, other) -> one.id().hashCode() / one.tags().size())));
        cluster.addNodes(2, room(2));
        fourInTurn();
        cluster.submit("claimant", "default").ask(ONE, 1);
        cluster.elapse(Duration.ofSeconds(3));

        assertThat(cluster.kernel().policies().current().failures())
                .singleElement()
                .satisfies(failure -> assertThat(failure.cause()).contains("by zero"));
    }

    private record Near(String host, List<String> costed) implements Ranker {
        @Override
        public double cost(NodeView node, Resources shape, Demand demand) {
            costed.add(host);
            return node.id().host().equals(host) ? 0 : 1;
        }

        @Override
        public Ranker forAsk(AskView ask) {
            return new Near(ask.application().user().name(), costed);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Near near && near.host.equals(host);
        }

        @Override
        public int hashCode() {
            return host.hashCode();
        }
    }

    @Test
    void aRankerSeesTheAskAndEqualRankersShareAnIndex() {
        List<String> costed = new ArrayList<>();
        cluster.kernel().policies().adopt(new PreparedPolicy.OfRanker("near", new Near("", costed)));
        cluster.addNodes(50, room(8));
        List<TestApplication> plain = Stream.of("host7", "host9", "host7", "host7")
                .map(user -> cluster.submit(user, "default").ask(ONE, 1))
                .toList();
        TestApplication gang = cluster.submit("host30", "default")
                .ask(AskRow.request(1, ONE, 2, Set.of(AskRow.GANG), Constraint.none()));
        cluster.settle();

        assertThat(plain)
                .flatExtracting(each -> hosts(each.containers()))
                .containsExactly("host7", "host9", "host7", "host7");
        assertThat(hosts(gang.containers())).containsExactly("host30", "host30");

        costed.clear();
        TestApplication later = cluster.submit("host7", "default").ask(ONE, 1);
        cluster.settle();

        assertThat(hosts(later.containers())).containsExactly("host7");
        assertThat(costed).hasSizeBetween(1, 5);
    }
}
