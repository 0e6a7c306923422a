package dev.bobbin.scheduler.fair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FairSchedulingTest extends FairFixture {
    private static long runningMasters(List<TestApplication> applications) {
        return applications.stream()
                .filter(application -> application.attempt().master().isPresent())
                .count();
    }

    @Test
    void queuesShareByWeightAfterMinimumsAndUpToMaximums() {
        TestCluster cluster = cluster("""
                <queue name="floor"><minResources>memory-mb=45Gi</minResources></queue>
                <queue name="capped"><weight>9</weight><maxResources>vcores=10</maxResources></queue>
                <queue name="heavy"><weight>2</weight></queue>
                <queue name="idle"><weight>0</weight></queue>""");
        assertThat(settled(
                        cluster,
                        Stream.of("floor", "capped", "heavy", "idle", "created")
                                .map(queue -> greedy(cluster, queue, TASK))
                                .toArray(TestApplication[]::new)))
                .containsExactly(45, 10, 30, 0, 15);
    }

    @ParameterizedTest
    @CsvSource({"fair, 10, 20", "drf, 34, 14", "fifo, 50, 0"})
    void aLeafOrdersItsApplicationsByItsOwnPolicy(String policy, int first, int second) {
        TestCluster cluster = cluster(
                "<queue name='a'><schedulingPolicy>" + policy + "</schedulingPolicy></queue>", gigabytes(100, 90));
        assertThat(settled(cluster, greedy(cluster, "a", gigabytes(2, 1)), greedy(cluster, "a", gigabytes(1, 4))))
                .containsExactly(first, second);
    }

    @ParameterizedTest
    @CsvSource({"'', 6, 12", "<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>, 5, 15"})
    void anotherCalculatorOrdersUnlessTheFileNamesAPolicy(String allocations, int first, int second) {
        TestCluster cluster = cluster(allocations, gigabytes(30, 30));
        cluster.kernel().policies().adopt(new PreparedPolicy.OfCalculator("sum", new Calculator() {
            @Override
            public boolean enforces(ResourceType type) {
                return true;
            }

            @Override
            public double share(Resources part, Resources whole) {
                return Resources.of(part.memory()).dominantShareOf(whole)
                        + part.with(Resources.MEMORY, 0).dominantShareOf(whole);
            }
        }));
        assertThat(settled(cluster, greedy(cluster, "a", gigabytes(1, 3)), greedy(cluster, "b", TASK)))
                .containsExactly(first, second);
    }

    @Test
    void whatIsFreeStandsInForAShareOfZero() {
        TestCluster cluster = cluster("<queue name='a'><weight>0</weight></queue>");
        settled(cluster, cluster.submit("bob", "b").ask(TASK, 70));
        List<TestApplication> applications = Stream.generate(() -> cluster.submit("ann", "a", TASK))
                .limit(20)
                .toList();
        cluster.settle();
        // Ten masters leave 20 GB, half of which they already hold.
        assertThat(runningMasters(applications)).isEqualTo(10);
    }

    @Test
    void sizeBasedWeightFavoursTheLargerDemand() {
        site.put("yarn.scheduler.fair.sizebasedweight", "true");
        TestCluster cluster = cluster("");
        // Demands of 2^16 and 2^24 MB weigh 16 and 24.
        assertThat(settled(
                        cluster,
                        cluster.submit("ann", "a").ask(TASK, 64),
                        cluster.submit("ann", "a").ask(TASK, 16_384)))
                .containsExactly(40, 60);
    }

    @Test
    void aMaximumAppliesInEachPartition() {
        TestCluster cluster = cluster("<queue name='a'><maxResources>5%</maxResources></queue>");
        cluster.addNode(TestCluster.DEFAULT_RACK, "ssd", gigabytes(40, 40));
        AskRow ask = new AskRow(1, 0, AskRow.ANYWHERE, TASK, 100, true, Optional.of("ssd"), Set.of());
        assertThat(settled(cluster, cluster.submit("ann", "a").ask(ask))).containsExactly(2);
    }

    @Test
    void aParentOrdersItsQueuesByItsOwnPolicy() {
        TestCluster cluster =
                cluster("<queue name='root'><schedulingPolicy>DRF</schedulingPolicy></queue>", gigabytes(18, 9));
        assertThat(settled(cluster, greedy(cluster, "a", gigabytes(4, 1)), greedy(cluster, "b", gigabytes(1, 3))))
                .containsExactly(3, 2);
    }

    @ParameterizedTest
    @CsvSource({
        "true, true, j.doe, default, root.j_dot_doe",
        "true, true, ann, root.default, root.default",
        "true, true, ann, team.new, root.team.new",
        "false, true, ann, default, root.default",
        "true, false, ann, team.leaf, root.team.leaf",
        "true, false, ann, unknown, root.default",
        "true, false, bob, unknown, root.bob",
        "false, false, bob, default, root.default"
    })
    void placesAsHadoopDoesByDefault(boolean byUser, boolean undeclared, String user, String asked, String path) {
        site.put("yarn.scheduler.fair.user-as-default-queue", String.valueOf(byUser));
        site.put("yarn.scheduler.fair.allow-undeclared-pools", String.valueOf(undeclared));
        TestCluster cluster = cluster("<queue name='bob'/><queue name='team'><queue name='leaf'/></queue>");
        assertThat(cluster.submit(user, asked).report().queue()).isEqualTo(path);
    }

    @ParameterizedTest
    @CsvSource({
        "team, not a leaf",
        "root, not a leaf",
        "team.leaf.x, root.team.leaf is a leaf",
        "a..b, empty",
        ".a, empty"
    })
    void failsAnApplicationThatNoQueueCanTake(String asked, String cause) {
        ApplicationReport report = cluster("<queue name='team'><queue name='leaf'/></queue>")
                .submit("ann", asked)
                .report();
        assertThat(report.state()).isEqualTo(ApplicationReport.State.FAILED);
        assertThat(report.diagnostics()).contains(cause);
    }

    @Test
    void mastersTakePartOfTheShareAmongBusyQueuesOnly() {
        TestCluster cluster = cluster("<queue name='a'/><queue name='b'/><queue name='c'/><queue name='d'/>");
        TestApplication rival = cluster.submit("bob", "b").ask(TASK, 1);
        List<TestApplication> applications = Stream.generate(() -> cluster.submit("ann", "a", gigabytes(5, 1)))
                .limit(12)
                .toList();
        cluster.settle();
        assertThat(runningMasters(applications)).isEqualTo(5);
        assertThat(applications.get(11).report().diagnostics()).contains("maxAMShare");
        rival.finish();
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(runningMasters(applications)).isEqualTo(10);
    }

    @ParameterizedTest
    @CsvSource({"-1, 12", "0, 0", "0.001, 1"})
    void theMasterShareCanBeOffZeroOrTiny(String share, int masters) {
        TestCluster cluster = cluster("<queueMaxAMShareDefault>" + share + "</queueMaxAMShareDefault>");
        List<TestApplication> applications = Stream.generate(() -> cluster.submit("ann", "a", gigabytes(8, 1)))
                .limit(12)
                .toList();
        cluster.settle();
        assertThat(runningMasters(applications)).isEqualTo(masters);
    }

    @Test
    void manyUsersOnASmallClusterAllFinish() {
        TestCluster cluster = cluster("", gigabytes(8, 8));
        List<TestApplication> waiting = new ArrayList<>();
        IntStream.range(0, 8).forEach(user -> waiting.add(cluster.submit("user" + user, "default", gigabytes(2, 1))));
        cluster.settle();
        assertThat(runningMasters(waiting)).isEqualTo(2);
        while (!waiting.isEmpty()) {
            TestApplication next = waiting.remove(0);
            next.startMaster();
            next.ask(gigabytes(4, 1), 1);
            assertThat(settled(cluster, next)).containsExactly(1);
            next.complete(1).finish();
            next.exitMaster(0);
            cluster.elapse(Duration.ofSeconds(2));
        }
    }

    @Test
    void localityThresholdsAddUp() {
        site.put("yarn.scheduler.fair.locality.threshold.node", "0.5");
        site.put("yarn.scheduler.fair.locality.threshold.rack", "0.25");
        TestCluster cluster = cluster("");
        String host = cluster.addNode("/far", PartitionView.DEFAULT, TASK).host();
        AskRow any = AskRow.anywhere(1, TASK, 2);
        TestApplication application =
                cluster.submit("ann", "default").ask(any, any.at(host, 2, true), any.at("/far", 2, true));
        assertThat(settled(cluster.elapse(Duration.ofMillis(700)), application)).containsExactly(1);
        assertThat(settled(cluster.elapse(Duration.ofMillis(100)), application)).containsExactly(2);
    }

    @Test
    void anApplicationWhoseQueueIsGoneKeepsAFairShare() {
        site.put("yarn.scheduler.fair.allow-undeclared-pools", "false");
        TestCluster cluster = cluster("<queue name='old'/>");
        TestApplication old = greedy(cluster, "old", TASK);
        write("fair-scheduler.xml", "<allocations><queue name='new'/></allocations>");
        TestApplication current = greedy(cluster.use(new FairPlugin()), "new", TASK);
        assertThat(settled(cluster, old, current)).containsExactly(50, 50);
        assertThat(cluster.queue("root.old").state()).isEqualTo(QueueReport.State.DRAINING);
    }
}
