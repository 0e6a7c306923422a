package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What changes, and what must not, as a cluster grows. */
class ManyNodesTest extends KernelTest {
    private static final String INTERVAL = "yarn.resourcemanager.nodemanagers.heartbeat-interval-";

    private static ClusterSettings settings(Map<String, String> site) {
        return ClusterSettings.from(Settings.of(site), ResourceTypes.DEFAULT);
    }

    private static long seconds(Map<String, String> site, int nodes) {
        return settings(site).kernel().heartbeatInterval().at(nodes).toSeconds();
    }

    @ParameterizedTest
    @CsvSource({"0,1,10", "10000,1,10", "10001,2,10", "50000,5,25", "100000,9,45", "1000000,9,45"})
    void theIntervalAndTheWaitAfterARestartFollowTheNodes(int nodes, int interval, int wait) {
        assertThat(seconds(Map.of(), nodes)).isEqualTo(interval);
        assertThat(settings(Map.of()).nodeWait(nodes)).hasSeconds(wait);
    }

    @Test
    void aSitesSettingsKeepTheirMeaning() {
        assertThat(seconds(Map.of(INTERVAL + "ms", "1000"), 100_000)).isEqualTo(1);
        assertThat(seconds(Map.of(INTERVAL + "ms", "20000"), 100_000)).isEqualTo(20);
        Map<String, String> range =
                Map.of(INTERVAL + "ms", "2000", INTERVAL + "scaling-enable", "true", INTERVAL + "max-ms", "4000");
        assertThat(Stream.of(1, 30_000, 100_000).map(nodes -> seconds(range, nodes)))
                .containsExactly(2L, 3L, 4L);
        assertThat(seconds(Map.of("yarn.nm.liveness-monitor.expiry-interval-ms", "30000"), 100_000))
                .isEqualTo(3);
        assertThat(settings(Map.of("yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", "3000"))
                        .nodeWait(100_000))
                .hasSeconds(3);
    }

    @Test
    void aNodeIsLateByTheIntervalThatItWasLastTold() {
        cluster = TestCluster.in(conf, Map.of(ClusterSettings.MISSED_HEARTBEATS, "2"));
        TestNode large = cluster.addNode(room(8));
        TestNode last = cluster.addNodes(10_000, ONE).get(0);
        assertThat(large.heartbeat().orElseThrow().interval()).hasSeconds(2);
        cluster.kernel().nodes().unregister(last.spec().id());

        TestApplication application = cluster.submit("alice", "default");
        cluster.stall(Duration.ofMillis(3999));
        application.ask(room(2), 1);
        cluster.settle();
        assertThat(application.containers()).hasSize(1);

        assertThat(large.heartbeat().orElseThrow().interval()).hasSeconds(1);
        cluster.stall(Duration.ofSeconds(2));
        application.ask(room(2), 1);
        cluster.settle();
        assertThat(application.containers()).hasSize(1);
    }

    /** Each division ranks every application anew. */
    @Test
    void nodesThatJoinOrComeBackCauseFewDivisionsAndRetries() {
        AtomicInteger divisions = new AtomicInteger();
        AtomicInteger checks = new AtomicInteger();
        cluster.use("plan", new Plan(Map.of("root.a", 0.5)) {
            @Override
            public List<Entitlement> divide(QueueView parent, List<String> children) {
                divisions.incrementAndGet();
                return super.divide(parent, children);
            }

            @Override
            public Optional<Refusal> limit(AskView ask) {
                checks.incrementAndGet();
                return Optional.empty();
            }
        });
        List<TestNode> nodes = new ArrayList<>(cluster.addNodes(1000, ONE));
        TestApplication application = running("root.a", 1);
        divisions.set(0);
        while (nodes.size() < 10_000) {
            nodes.add(cluster.addNode(ONE));
            cluster.kernel().advance();
        }
        assertThat(divisions.get()).isBetween(100, 250);
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(cluster.queue("root.a").entitlement().maximum()).isEqualTo(room(5000));

        cluster.restart();
        application.register();
        application.ask(ONE, 1);
        Stream.of(divisions, checks).forEach(count -> count.set(0));
        for (TestNode node : nodes.subList(0, 9000)) {
            node.register();
            cluster.kernel().advance();
        }
        assertThat(application.containers()).hasSize(1);
        assertThat(divisions).hasValue(1);
        assertThat(checks.get()).isBetween(2, 20);
    }

    @Test
    void aNodeThatJoinsALargeClusterIsUsedAtOnce() {
        cluster.addNodes(1000, ONE);
        TestApplication application = cluster.submit("alice", "default").ask(room(2), 1);
        cluster.settle();
        assertThat(application.containers()).isEmpty();
        cluster.addNode(room(2));
        cluster.settle();
        assertThat(application.containers()).hasSize(1);
    }

    @Test
    void eachMasterHearsOnceOfTheLastChangeOfEachNodeSinceItRegistered() {
        List<TestNode> nodes = cluster.addNodes(2, ONE);
        TestApplication early = cluster.submit("alice", "default");
        nodes.get(0).reportHealth(false);
        TestApplication late = cluster.submit("bob", "default");
        nodes.get(1).reportHealth(false);
        nodes.get(1).reportHealth(true);
        assertThat(early.heartbeat().changedNodes())
                .extracting(NodeReport::state)
                .containsExactly(NodeReport.State.UNHEALTHY, NodeReport.State.RUNNING);
        assertThat(late.heartbeat().changedNodes())
                .extracting(NodeReport::state)
                .containsExactly(NodeReport.State.RUNNING);
        assertThat(early.heartbeat().changedNodes()).isEmpty();
    }
}
