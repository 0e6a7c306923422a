package dev.bobbin.scheduler.attained;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.plugin.Metric;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeastAttainedSchedulerTest {
    private static final Resources ONE = Resources.of(1024, 1);
    private static final Resources GPU = Resources.of(1024, 1, 1);
    private static final String PREFIX = "bobbin.plugin.least-attained.";

    @TempDir
    private Path conf;

    private TestCluster start(String... settings) {
        Map<String, String> site = new HashMap<>(Map.of("yarn.resource-types", "yarn.io/gpu"));
        Stream.of(
                        "yarn.nm.liveness-monitor",
                        "yarn.am.liveness-monitor",
                        "yarn.resourcemanager.rm.container-allocation")
                .forEach(monitor -> site.put(monitor + ".expiry-interval-ms", "99999999999"));
        for (String setting : settings) {
            String[] sides = setting.split("=", 2);
            site.put(sides[0].startsWith("yarn.") ? sides[0] : PREFIX + sides[0], sides[1]);
        }
        return TestCluster.in(conf, site).use(new LeastAttainedPlugin());
    }

    private static TestApplication asking(TestCluster cluster, Resources shape, int count) {
        TestApplication application = cluster.submit("user", "default").ask(shape, count);
        cluster.settle();
        application.heartbeat();
        return application;
    }

    private static int held(TestApplication application) {
        return application.containers().size();
    }

    /** Ends one container of the first application, and returns what the second holds then. */
    private static int afterOneEnds(TestCluster cluster, TestApplication holder, TestApplication other) {
        holder.complete(1);
        cluster.settle();
        return held(other);
    }

    private static long preempted(TestApplication application) {
        return application.completions().stream()
                .filter(each -> each.exitStatus() == ExitStatus.PREEMPTED)
                .count();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anApplicationIsOvertakenOnceItHasHadTenMinutesOfAGpuOrElseOfAVcore(boolean hasGpus) {
        TestCluster cluster = start();
        Resources shape = hasGpus ? GPU : ONE;
        cluster.addNode(hasGpus ? Resources.of(65_536, 64, 4) : ONE.scale(4));
        TestApplication old = asking(cluster, shape, 99);
        TestApplication young = asking(cluster, shape, 99);

        cluster.elapse(Duration.ofSeconds(149));
        assertThat(afterOneEnds(cluster, old, young)).isZero();
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(afterOneEnds(cluster, old, young)).isOne();
        assertThat(preempted(old)).isZero();
    }

    @Test
    void aRankGoesStaleWhenItsApplicationDropsALevel() {
        TestCluster cluster = start();
        cluster.addNode(ONE.scale(4));
        TestApplication old = asking(cluster, ONE, 3);
        TestApplication bystander = asking(cluster, ONE, 1);
        old.ask(ONE, 9);
        TestApplication young = asking(cluster, ONE, 9);
        cluster.elapse(Duration.ofSeconds(200));

        assertThat(afterOneEnds(cluster, bystander, young)).isOne();
    }

    @Test
    void workWithoutGpusDropsTooAmongGpus() {
        TestCluster cluster = start();
        cluster.addNode(ONE.scale(4).with(2, 4));
        TestApplication old = asking(cluster, ONE, 99);
        TestApplication young = asking(cluster, GPU, 1);
        cluster.elapse(Duration.ofSeconds(150));

        assertThat(afterOneEnds(cluster, old, young)).isOne();
    }

    @Test
    void aStarvedApplicationIsPromotedAndStaysSoAcrossARefreshUntilItHasEnded() {
        TestCluster cluster = start("promote-after=5m");
        cluster.addNode(ONE);
        TestApplication old = asking(cluster, ONE, 1);
        cluster.elapse(Duration.ofMinutes(11));
        old.ask(ONE, 2);
        TestApplication young = asking(cluster, ONE, 9);
        assertThat(afterOneEnds(cluster, old, young)).isOne();
        cluster.elapse(Duration.ofSeconds(299));
        assertThat(afterOneEnds(cluster, young, old)).isZero();
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(afterOneEnds(cluster, young, old)).isOne();
        assertThat(cluster.metrics())
                .filteredOn(Metric::isCounter)
                .extracting(Metric::value)
                .containsExactly(1.0);

        cluster.use(new LeastAttainedPlugin());
        assertThat(afterOneEnds(cluster, old, young)).isZero();
        old.finish();
        cluster.elapse(Duration.ofMinutes(2));
        assertThat(cluster.state(PluginKind.SCHEDULER, "least-attained")).isEmpty();
    }

    @Test
    void anEndlessStreamOfShortJobsKeepsAnOldOneOutOnlyUntilItIsPromoted() {
        TestCluster cluster = start("promote-after=5m");
        cluster.addNode(ONE.scale(4));
        TestApplication old = asking(cluster, ONE, 1);
        cluster.elapse(Duration.ofMinutes(11));
        old.complete(1);
        Deque<TestApplication> stream = new ArrayDeque<>();
        IntStream.range(0, 8).forEach(unused -> stream.add(asking(cluster, ONE, 1)));
        old.ask(ONE, 1);

        int seconds = 0;
        for (; held(old) == 0 && seconds < 600; seconds += 10) {
            stream.remove().finish();
            stream.add(asking(cluster, ONE, 1));
            cluster.elapse(Duration.ofSeconds(10));
        }
        assertThat(seconds).isBetween(300, 310);
    }

    @Test
    void anApplicationWhoseContainersRunForHoursIsNotStarving() {
        TestCluster cluster = start();
        cluster.addNode(ONE.scale(2));
        TestApplication old = asking(cluster, ONE, 99);
        TestApplication young = asking(cluster, ONE, 99);
        cluster.elapse(Duration.ofHours(2));
        old.complete(2);
        cluster.settle();

        assertThat(held(young)).isEqualTo(2);
    }

    @Test
    void preemptionKeepsToItsBudgetAlsoAcrossRefreshes() {
        TestCluster cluster = start("yarn.resourcemanager.scheduler.monitor.enable=true", "thresholds=10h");
        cluster.addNodes(25, ONE.scale(4));
        TestApplication old = asking(cluster, ONE, 100);
        cluster.elapse(Duration.ofMinutes(7));
        TestApplication young = asking(cluster, ONE, 100);

        cluster.elapse(Duration.ofSeconds(20));
        assertThat(held(young)).isBetween(10, 11);
        for (int minute = 0; minute < 10; minute++) {
            cluster.use(new LeastAttainedPlugin()).elapse(Duration.ofMinutes(1));
        }
        assertThat(preempted(old)).isBetween(19L, 21L).isEqualTo(held(young));
    }

    @Test
    void oneLargeVictimMakesRoomForSeveralAndNobodyGivesWayToTheirOwnLevel() {
        TestCluster cluster = start("preempt-percent=100");
        cluster.addNodes(2, ONE.scale(4));
        TestApplication old = asking(cluster, ONE.scale(4), 2);
        TestApplication young = asking(cluster, ONE, 3);
        cluster.elapse(Duration.ofSeconds(70));
        assertThat(held(young)).isZero();

        cluster.elapse(Duration.ofSeconds(30));
        assertThat(held(young)).isEqualTo(3);
        assertThat(preempted(old)).isOne();
    }

    @Test
    void mastersAndGangsAreSpared() {
        TestCluster cluster = start("preempt-percent=100");
        cluster.addNode(ONE.scale(4));
        TestApplication old = cluster.submit("user", "default", ONE);
        cluster.settle();
        old.startMaster();
        old.ask(AskRow.request(1, ONE, 2, Set.of(AskRow.GANG), Constraint.none()))
                .ask(AskRow.anywhere(2, ONE, 1));
        cluster.elapse(Duration.ofMinutes(5));
        TestApplication young = asking(cluster, ONE, 4);
        cluster.elapse(Duration.ofMinutes(1));

        assertThat(held(young)).isOne();
        assertThat(old.containers()).hasSize(2).allMatch(grant -> grant.tags().contains(AskRow.GANG));
    }

    @Test
    void aClaimantThatTheKernelRefusesLeavesTheBudgetToOthers() {
        TestCluster cluster = start("preempt-percent=10");
        TestNode node = cluster.addNode(ONE.scale(4));
        asking(cluster, ONE, 4);
        cluster.elapse(Duration.ofMinutes(5));
        TestApplication choosy = cluster.submit("user", "default")
                .ask(
                        AskRow.anywhere(1, ONE, 4).at(AskRow.ANYWHERE, 4, false),
                        AskRow.anywhere(1, ONE, 4).at(node.host() + "-not", 4, true));
        TestApplication young = asking(cluster, ONE, 1);
        cluster.elapse(Duration.ofSeconds(20));

        assertThat(List.of(held(choosy), held(young))).containsExactly(0, 1);
    }

    @Test
    void everyBadSettingIsNamed() {
        assertThatThrownBy(() -> start("thresholds=1h,10m", "promote-after=60", "preempt-percent=101"))
                .hasMessageContainingAll(
                        "each longer than the one before", "'60' is not a length of time", "at most 100");
    }
}
