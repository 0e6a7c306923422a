package dev.bobbin.scheduler.decay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.Metric;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecaySchedulerTest {
    private static final Resources ONE = Resources.of(1024, 1);
    private static final String FOR_EVER = "99999999999";

    /** Queues that share each parent's guarantee equally. */
    private record Equals(QueueSpec root) implements Scheduler, QueueRules {
        @Override
        public Optional<QueuePlan> queuePlan() {
            return Optional.of(new QueuePlan(root, this, ONE, LocalityDelay.NONE, Optional.empty()));
        }

        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            return new QueueChoice.Existing(applicant.queue());
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            Entitlement whole = parent.entitlement();
            return Collections.nCopies(
                    children.size(),
                    new Entitlement(whole.guarantee().scale(1.0 / children.size()), whole.maximum(), 1));
        }
    }

    private TestCluster cluster;

    /** The queues begin under another scheduler, which knows nothing of the past. */
    @BeforeEach
    void start(@TempDir Path conf) {
        QueueSpec research = QueueSpec.parent(
                "root.research",
                List.of(QueueSpec.leaf("root.research.vision"), QueueSpec.leaf("root.research.speech")));
        cluster = TestCluster.in(
                        conf,
                        Map.of(
                                "yarn.scheduler.skip.node.multiplier",
                                "999999999",
                                "yarn.nm.liveness-monitor.expiry-interval-ms",
                                FOR_EVER,
                                "yarn.am.liveness-monitor.expiry-interval-ms",
                                FOR_EVER,
                                "yarn.resourcemanager.rm.container-allocation.expiry-interval-ms",
                                FOR_EVER))
                .use("queues", new Equals(QueueSpec.parent("root", List.of(research, QueueSpec.leaf("root.product")))));
        cluster.addNode(ONE.scale(100));
    }

    private void hasTheCluster(String user, String queue, Duration time) {
        TestApplication application = cluster.submit(user, queue).ask(ONE, 100);
        cluster.elapse(time);
        application.finish();
    }

    private List<TestApplication> compete(String... queues) {
        List<TestApplication> all = Stream.of(queues)
                .map(queue -> cluster.submit("user", queue).ask(ONE, 100_000))
                .toList();
        cluster.settle();
        return all;
    }

    private static List<Integer> held(List<TestApplication> applications) {
        return applications.stream().map(each -> each.containers().size()).toList();
    }

    @Test
    void aTeamThatHadTheClusterAllWeekGivesWayUntilThePastIsEven() {
        hasTheCluster("user", "vision", Duration.ofDays(7));
        cluster.use(new DecayPlugin());
        List<TestApplication> teams = compete("vision", "product");
        assertThat(held(teams)).containsExactly(20, 80);
        assertThat(cluster.metrics())
                .filteredOn(metric -> metric.labels().containsValue("root.research"))
                .extracting(Metric::value)
                .containsExactly(2.0);

        List<Integer> shares = new ArrayList<>();
        for (int day = 0; day < 40; day++) {
            cluster.stall(Duration.ofDays(1));
            teams.forEach(team -> team.complete(team.containers().size()));
            cluster.settle();
            shares.add(held(teams).get(0));
        }
        assertThat(shares).isSorted().endsWith(50);
    }

    @Test
    void thePastCountsAtEachLevelOfTheTreeAndAcrossARestart() {
        hasTheCluster("user", "vision", Duration.ofDays(1));
        cluster.use(new DecayPlugin()).restart().addNode(ONE.scale(100));

        assertThat(held(compete("vision", "speech", "product"))).containsExactly(4, 16, 80);
    }

    @Test
    void oldUseCountsForLessThanTheSameUseSince() {
        hasTheCluster("user", "product", Duration.ofDays(1));
        cluster.elapse(Duration.ofDays(13));
        hasTheCluster("user", "vision", Duration.ofDays(1));
        cluster.use(new DecayPlugin());

        // Two half-lives apart, the overuses are 1.6 and 0.4, so the weights are as 30.3 to 69.7.
        assertThat(held(compete("vision", "product"))).isIn(List.of(30, 70), List.of(31, 69));
    }

    @Test
    void withinALeafTheUserWhoHasHadLeastGoesFirstAndEachUsersApplicationsKeepTheirOrder() {
        hasTheCluster("alice", "product", Duration.ofHours(1));
        cluster.use(new DecayPlugin());
        List<TestApplication> all = Stream.of("alice", "bob", "bob")
                .map(user -> cluster.submit(user, "product").ask(ONE, 1000))
                .toList();
        cluster.settle();
        assertThat(held(all)).containsExactly(0, 100, 0);

        cluster.stall(Duration.ofMinutes(59));
        all.get(1).complete(1);
        cluster.settle();
        assertThat(held(all)).containsExactly(0, 100, 0);

        cluster.stall(Duration.ofMinutes(2));
        all.get(1).complete(1);
        cluster.settle();
        assertThat(held(all)).containsExactly(1, 99, 0);
    }
}
