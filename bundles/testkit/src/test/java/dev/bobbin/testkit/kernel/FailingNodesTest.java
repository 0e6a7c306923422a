package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where work goes after launches have failed. */
class FailingNodesTest extends KernelTest {
    @BeforeEach
    void preferTheEmptiestNode() {
        cluster.kernel()
                .policies()
                .adopt(new PreparedPolicy.OfRanker(
                        "emptiest", (node, shape, demand) -> node.used().dominantShareOf(node.capacity())));
    }

    private TestApplication submit(String user) {
        TestApplication application = cluster.submit(user, "default", ONE);
        cluster.settle();
        return application;
    }

    private static Optional<String> host(TestApplication application) {
        return application.attempt().master().map(master -> master.node().host());
    }

    private void failMaster(TestApplication application) {
        application.exitMaster(1);
        cluster.settle();
    }

    /** For each user, an application of one attempt whose master insists on a node and fails there. */
    private void failOn(TestNode node, String... users) {
        for (String user : users) {
            failMaster(insistOn(node, user));
        }
    }

    private TestApplication insistOn(TestNode node, String user) {
        AskRow anywhere = AskRow.anywhere(0, ONE, 1);
        TestApplication application = cluster.submit(
                user,
                "default",
                List.of(
                        anywhere.at(AskRow.ANYWHERE, 1, false),
                        anywhere.at(TestCluster.DEFAULT_RACK, 1, false),
                        anywhere.at(node.host(), 1, true)),
                new Submission.Retries(1, Optional.empty(), false));
        cluster.settle();
        assertThat(host(application)).contains(node.host());
        return application;
    }

    private List<String> healthReports() {
        return cluster.kernel().reports().nodes().stream()
                .map(NodeReport::healthReport)
                .filter(report -> !report.isEmpty())
                .toList();
    }

    /** A node that the ranker prefers to the only other, which has room for three. */
    private TestNode favourite() {
        cluster.addNode(room(4));
        running("default", 1);
        return cluster.addNode(room(4));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5, 20})
    void aRetryGoesToAnotherNodeAlthoughThatIsFuller(int nodes) {
        cluster.addNodes(nodes - 1, room(4));
        running("default", nodes - 1);
        TestNode broken = cluster.addNode(room(4));
        TestApplication application = submit("ann");
        assertThat(host(application)).contains(broken.host());

        failMaster(application);

        assertThat(host(application).orElseThrow()).isNotEqualTo(broken.host());
    }

    @Test
    void aRetryGoesToAnotherNodeOfTheSameHost() {
        register(new NodeId("only", 1));
        cluster.submit("bob", "default").ask(ONE, 1);
        cluster.settle();
        register(new NodeId("only", 2));
        TestApplication application = submit("ann");
        assertThat(application.attempt().master().map(Grant::node)).contains(new NodeId("only", 2));

        cluster.kernel().masters().launchFailed(application.attempt().id(), "Connection refused");
        cluster.settle();

        assertThat(application.attempt().master().map(Grant::node)).contains(new NodeId("only", 1));
    }

    @Test
    void aSearchThatIsOutOfTimeDoesNotSettleForAnAvoidedNode() {
        cluster.addNodes(200, room(1));
        running("default", 200);
        TestNode broken = cluster.addNode(room(4));
        TestNode good = cluster.addNode(room(4));
        failOn(broken, "ann", "bob", "cy");
        assertThat(healthReports()).hasSize(1);

        cluster.kernel().policies().adopt(new PreparedPolicy.OfRanker("slow", Ranker.byNode(node -> {
            cluster.stall(Duration.ofMillis(1));
            return 0;
        })));

        assertThat(hosts(running("default", 1).containers())).containsExactly(good.host());
    }

    private void register(NodeId id) {
        cluster.kernel().nodes().register(new NodeSpec(id, 0, "/rack", "", room(4), ""), NodeStatus.IDLE, Set.of());
    }

    @Test
    void aRetryRunsAtOnceOnTheOnlyNodeThatIsLargeEnough() {
        cluster.addNodes(19, room(1));
        TestNode large = cluster.addNode(room(4));
        TestApplication application = cluster.submit("ann", "default", room(2));
        cluster.settle();

        failMaster(application);

        assertThat(host(application)).contains(large.host());
    }

    @Test
    void aRetryWaitsAWhileForAFullNodeAndSaysSo() {
        TestNode good = cluster.addNode(room(1));
        TestApplication resident = running("default", 1);
        TestNode broken = cluster.addNode(room(1));
        TestApplication application = submit("ann");

        failMaster(application);
        cluster.elapse(Duration.ofSeconds(9));
        assertThat(application.report().diagnostics()).contains("launches have failed", broken.host());

        resident.complete(1);
        cluster.settle();
        assertThat(host(application)).contains(good.host());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void butNotForEver(boolean schedulerNamesNodes) {
        if (schedulerNamesNodes) {
            cluster.use("naming", new Scheduler() {
                @Override
                public Optional<Proposal> propose(PartitionView partition) {
                    return partition
                            .root()
                            .nextAsk()
                            .flatMap(ask -> partition.nodes().stream()
                                    .filter(ask::fitsOn)
                                    .findFirst()
                                    .map(node -> Proposal.place(ask, node)));
                }
            });
        }
        cluster.addNode(room(1));
        running("default", 1);
        TestNode broken = cluster.addNode(room(1));
        TestApplication application = submit("ann");

        failMaster(application);
        cluster.elapse(Duration.ofSeconds(9));
        assertThat(host(application)).isEmpty();

        cluster.elapse(Duration.ofSeconds(3));
        assertThat(host(application)).contains(broken.host());
        assertThat(cluster.kernel().policies().current().failures()).isEmpty();
    }

    @Test
    void equalNodesTakeTurns() {
        cluster.addNodes(3, room(4));
        List<String> hosts = new ArrayList<>();
        for (int job = 0; job < 6; job++) {
            TestApplication application = running("default", 1);
            hosts.addAll(hosts(application.containers()));
            application.complete(1);
        }

        assertThat(hosts).containsExactly("host1", "host2", "host3", "host1", "host2", "host3");
    }

    @Test
    void aNodeThatFailsSeveralUsersComesLastForTenMinutes() {
        TestNode broken = favourite();
        failOn(broken, "ann", "bob", "cy");
        assertThat(healthReports()).singleElement().asString().contains("Avoided until", "3 applications");
        assertThat(cluster.kernel().reports().cluster().avoidedNodes()).isOne();

        assertThat(host(submit("dee"))).contains("host1");
        TestApplication gang =
                cluster.submit("dee", "default").ask(AskRow.request(1, ONE, 2, Set.of(AskRow.GANG), Constraint.none()));
        cluster.settle();
        assertThat(hosts(gang.containers())).containsExactly("host1", "host1");
        assertThat(hosts(running("default", 1).containers()))
                .as("the only room that is left")
                .containsExactly(broken.host());

        TestApplication waiting = submit("dee");
        assertThat(waiting.report().diagnostics()).contains("launches have failed", broken.host());
        cluster.elapse(Duration.ofMinutes(2));
        assertThat(host(waiting)).contains(broken.host());

        cluster.kernel().clients().kill(waiting.id(), "");
        cluster.elapse(Duration.ofMinutes(7));
        broken.heartbeat();
        assertThat(healthReports()).hasSize(1);
        cluster.elapse(Duration.ofMinutes(1));
        assertThat(healthReports()).isEmpty();
        assertThat(cluster.kernel().reports().cluster().avoidedNodes()).isZero();
    }

    @Test
    void oneUsersFailuresTurnOnlyThatUsersMastersAway() {
        TestNode node = favourite();
        failOn(node, "ann", "ann", "ann", "ann", "ann", "bob");

        assertThat(healthReports()).singleElement().asString().contains("by the masters of ann");
        assertThat(host(submit("ann"))).contains("host1");
        assertThat(host(submit("bob"))).contains(node.host());
        assertThat(hosts(running("default", 1).containers())).containsExactly(node.host());
    }

    @Test
    void jobsThatFailEverywhereCountAgainstNoNode() {
        cluster.addNodes(2, room(4));
        for (int job = 0; job < 12; job++) {
            TestApplication faulty = submit("user" + job);
            failMaster(faulty);
            failMaster(faulty);
        }

        assertThat(healthReports()).isEmpty();
    }

    @Test
    void theOnlyNodeTakesWorkAndALaunchThatWorksClearsIt() {
        TestNode node = cluster.addNode(room(4));
        failOn(node, "ann", "bob", "cy");
        assertThat(healthReports()).hasSize(1);

        submit("dee").startMaster();

        assertThat(healthReports()).isEmpty();
    }

    @Test
    void tasksCountIfTheyCannotBeStartedButNotIfTheyFail() {
        TestNode node = cluster.addNode(room(4));
        for (int status : List.of(1, ExitStatus.NONE)) {
            assertThat(healthReports()).isEmpty();
            for (String user : List.of("ann", "bob", "cy")) {
                TestApplication application = cluster.submit(user, "default").ask(ONE, 1);
                cluster.settle();
                node.exit(application.containers().get(0).id(), status);
            }
        }

        assertThat(healthReports()).hasSize(1);
    }

    @Test
    void hadoopsSwitchTurnsAllAvoidanceOff() {
        cluster = TestCluster.in(conf, Map.of("yarn.resourcemanager.am-scheduling.node-blacklisting-enabled", "false"));
        preferTheEmptiestNode();
        TestNode broken = favourite();
        failOn(broken, "ann", "bob", "cy");
        TestApplication application = submit("ann");

        failMaster(application);

        assertThat(host(application)).contains(broken.host());
        assertThat(healthReports()).isEmpty();
    }
}
