package dev.bobbin.scheduler.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacitySchedulingTest extends CapacityFixture {
    private static final String NO_USER_LIMIT = "user-limit-factor=-1";

    private static long runningMasters(List<TestApplication> applications) {
        return applications.stream()
                .filter(application -> application.attempt().master().isPresent())
                .count();
    }

    private static List<TestApplication> submitMasters(TestCluster cluster, String user, String queue, int count) {
        return Stream.generate(() -> cluster.submit(user, queue, gigabytes(2, 1)))
                .limit(count)
                .toList();
    }

    @Test
    void busyQueuesGetTheirGuaranteesAndOneWithoutAnyGetsTheRest() {
        TestCluster cluster = cluster(
                NO_USER_LIMIT,
                "root.queues=spare,a,b",
                "root.spare.maximum-applications=1",
                "root.a.capacity=30",
                "root.b.capacity=70");
        TestApplication spare = cluster.submit("sam", "spare").ask(TASK, 200);
        TestApplication a = cluster.submit("ann", "a").ask(TASK, 200);
        TestApplication b = cluster.submit("bob", "root.b").ask(TASK, 70);
        cluster.settle();
        assertThat(a.containers()).hasSize(30);
        assertThat(b.containers()).hasSize(70);
        a.ask(AskRow.anywhere(1, TASK, 0)).complete(5);
        cluster.settle();
        assertThat(spare.containers()).hasSize(5);
    }

    @Test
    void aMaximumBindsInEveryTypeThatTheCalculatorEnforces() {
        TestCluster cluster = cluster(
                        NO_USER_LIMIT,
                        "root.queues=a,b",
                        "root.a.capacity=10",
                        "root.a.maximum-capacity=20",
                        "root.b.capacity=90")
                .use(new DominantPlugin());
        TestApplication application = cluster.submit("ann", "a").ask(gigabytes(1, 4), 100);
        cluster.settle();
        assertThat(application.containers()).hasSize(5);
    }

    @Test
    void anotherPartitionHasNoGuaranteesAndNoMaximums() {
        TestCluster cluster =
                cluster("root.queues=a,b", "root.a.capacity=5", "root.a.maximum-capacity=5", "root.b.capacity=95");
        cluster.addNode(TestCluster.DEFAULT_RACK, "ssd", gigabytes(40, 40));
        TestApplication application = cluster.submit("ann", "a")
                .ask(new AskRow(1, 0, AskRow.ANYWHERE, TASK, 100, true, Optional.of("ssd"), Set.of()));
        cluster.settle();
        assertThat(application.containers()).hasSize(40);
    }

    @Test
    void aStoppedParentClosesItsLeaves() {
        assertThat(cluster("root.state=stopped")
                        .submit("ann", "default")
                        .report()
                        .state())
                .isEqualTo(ApplicationReport.State.FAILED);
    }

    @Test
    void fifoServesByPriorityThenAge() {
        write();
        TestCluster cluster = TestCluster.in(directory, Map.of("yarn.cluster.max-application-priority", "5"))
                .use(new CapacityPlugin());
        cluster.addNode(gigabytes(10, 10));
        List<TestApplication> applications = Stream.generate(
                        () -> cluster.submit("ann", "default").ask(TASK, 6))
                .limit(3)
                .toList();
        cluster.kernel().clients().prioritise(applications.get(2).id(), 1);
        cluster.settle();
        assertThat(applications)
                .map(application -> application.containers().size())
                .containsExactly(4, 0, 6);
    }

    @Test
    void fairOrderingEvensOutMemory() {
        TestCluster cluster = cluster("root.default.ordering-policy=fair");
        TestApplication small = cluster.submit("ann", "default").ask(TASK, 200);
        TestApplication large = cluster.submit("ann", "default").ask(gigabytes(5, 1), 200);
        cluster.settle();
        assertThat(small.containers()).hasSize(50);
        assertThat(large.containers()).hasSize(10);
    }

    @Test
    void sizeBasedWeightFavoursTheLargerDemand() {
        TestCluster cluster = cluster(
                "root.default.ordering-policy=fair", "root.default.ordering-policy.fair.enable-size-based-weight=true");
        TestApplication small = cluster.submit("ann", "default").ask(TASK, 64);
        cluster.submit("ann", "default").ask(TASK, 16_384);
        cluster.settle();
        // Demands of 2^16 and 2^24 MB weigh 16 and 24.
        assertThat(small.containers()).hasSize(40);
    }

    @ParameterizedTest
    @CsvSource({"1, 21", "2.5, 51"})
    void aLoneUserEndsOneContainerAboveTheirLimit(double factor, int containers) {
        TestCluster cluster = cluster(
                "root.queues=a,b", "root.a.capacity=20", "root.b.capacity=80", "root.a.user-limit-factor=" + factor);
        TestApplication application = cluster.submit("ann", "a").ask(TASK, 5);
        cluster.settle();
        assertThat(application.heartbeat().headroom().memory()).isEqualTo((containers - 1 - 5) * 1024L);
        application.ask(TASK, 200);
        cluster.settle();
        assertThat(application.containers()).hasSize(containers);
        TestApplication next = cluster.submit("ann", "a", TASK);
        cluster.settle();
        assertThat(next.report().diagnostics()).contains("yarn.scheduler.capacity.root.a.user-limit-factor");
    }

    @Test
    void theUserLimitBindsInTheDominantType() {
        TestCluster cluster = cluster("root.queues=a,b", "root.a.capacity=20", "root.b.capacity=80")
                .use(new DominantPlugin());
        TestApplication application = cluster.submit("ann", "a").ask(gigabytes(1, 4), 100);
        cluster.settle();
        assertThat(application.containers()).hasSize(6);
    }

    @Test
    void waitingUsersShareAQueueDownToTheMinimumPercent() {
        TestCluster cluster = cluster("minimum-user-limit-percent=25");
        List<TestApplication> two = Stream.of("a", "b")
                .map(user -> cluster.submit(user, "default").ask(TASK, 200))
                .toList();
        cluster.settle();
        assertThat(two)
                .allSatisfy(application ->
                        assertThat(application.containers().size()).isBetween(48, 52));

        TestCluster crowded = cluster("minimum-user-limit-percent=25");
        List<TestApplication> five = Stream.of("a", "b", "c", "d", "e")
                .map(user -> crowded.submit(user, "default").ask(TASK, 200))
                .toList();
        crowded.settle();
        assertThat(five).map(application -> application.containers().size()).containsExactly(26, 26, 26, 22, 0);
    }

    @Test
    void noRoomIsKeptForAUserWhoseMasterMayNotStart() {
        TestCluster cluster = cluster("minimum-user-limit-percent=25", "maximum-am-resource-percent=0.02");
        TestApplication running = submitMasters(cluster, "ann", "default", 1).get(0);
        cluster.settle();
        running.startMaster();
        submitMasters(cluster, "bob", "default", 1);
        running.ask(TASK, 200);
        cluster.settle();
        assertThat(running.containers()).hasSize(98);
    }

    @Test
    void theFirstMasterStartsWhateverTheLimitAndTheSecondWaitsForIt() {
        TestCluster cluster = withoutNodes();
        cluster.addNode(gigabytes(10, 10));
        List<TestApplication> applications = submitMasters(cluster, "ann", "default", 2);
        cluster.settle();
        assertThat(runningMasters(applications)).isEqualTo(1);
        assertThat(applications.get(1).report().diagnostics())
                .contains(
                        "is memory-mb=1024,vcores=1, and memory-mb=2048,vcores=1 is in use",
                        "maximum-am-resource-percent");
        TestApplication first = applications.get(0);
        first.startMaster();
        first.finish();
        first.exitMaster(0);
        cluster.settle();
        assertThat(applications.get(1).attempt().master()).isPresent();
    }

    @Test
    void aUsersMastersAreBoundedByTheGuaranteeAndAQueuesByWhatItCouldHold() {
        TestCluster cluster = cluster("root.queues=a,b", "root.a.capacity=40", "root.b.capacity=60");
        cluster.submit("bob", "b").ask(TASK, 20);
        cluster.settle();
        List<TestApplication> ofAnn = submitMasters(cluster, "ann", "a", 5);
        List<TestApplication> ofOthers = Stream.of("c", "d", "e")
                .flatMap(user -> submitMasters(cluster, user, "a", 1).stream())
                .toList();
        cluster.settle();
        assertThat(runningMasters(ofAnn)).isEqualTo(2);
        assertThat(runningMasters(ofOthers)).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"-1, 0", "2, 500", "40, 1000"})
    void anAskHoldsOutForItsHostForTheConfiguredOffers(int offers, int millis) {
        TestCluster cluster = withoutNodes("node-locality-delay=" + offers, "rack-locality-additional-delay=0");
        String host = cluster.addNode(TASK).host();
        cluster.addNodes(3, gigabytes(8, 8));
        AskRow any = AskRow.anywhere(1, TASK, 2);
        TestApplication application = cluster.submit("ann", "default")
                .ask(any, any.at(host, 2, true), any.at(TestCluster.DEFAULT_RACK, 2, true));
        long start = cluster.settle().now();
        while (application.containers().size() < 2 && cluster.now() < start + 5000) {
            cluster.elapse(Duration.ofMillis(100));
        }
        assertThat(cluster.now() - start).isEqualTo(millis);
    }

    @Test
    void anApplicationWhoseQueueIsGoneCompetesWithTheGuaranteeThatItHad() {
        TestCluster cluster = cluster();
        TestApplication old = cluster.submit("ann", "default").ask(TASK, 200);
        write("root.queues=new", "root.new.capacity=100");
        TestApplication current =
                cluster.use(new CapacityPlugin()).submit("bob", "new").ask(TASK, 70);
        cluster.settle();
        assertThat(current.containers()).hasSize(50);
        assertThat(old.containers()).hasSize(50);
        assertThat(cluster.kernel().policies().current().failures()).isEmpty();
    }
}
