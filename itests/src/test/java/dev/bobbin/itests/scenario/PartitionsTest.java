package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.scheduler.fair.FairPlugin;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Forty plain nodes, eight with four GPUs in the exclusive partition gpu, and twelve in ssd, which lends. */
class PartitionsTest extends Scenario {
    private static final Resources PLAIN_NODE = gigabytes(8, 8);
    private static final Resources TASK = gigabytes(4, 1);
    private static final Resources ONE_GPU = gigabytes(8, 1).with(2, 1);
    private static final Duration A_WHILE = Duration.ofMinutes(5);
    private static final String LABELS = ".accessible-node-labels";

    private TestCluster clusterP(String... moreLines) throws IOException {
        Stream<String> lines = Stream.of(
                "root.queues=ml,analytics",
                "root.ml.capacity=50",
                "root.ml.user-limit-factor=-1",
                "root.ml" + LABELS + "=gpu,ssd",
                "root.ml" + LABELS + ".gpu.capacity=80",
                "root.ml" + LABELS + ".ssd.capacity=30",
                "root.analytics.capacity=50",
                "root.analytics.user-limit-factor=-1",
                "root.analytics" + LABELS + "=gpu,ssd",
                "root.analytics" + LABELS + ".gpu.capacity=20",
                "root.analytics" + LABELS + ".gpu.maximum-capacity=40",
                "root.analytics" + LABELS + ".ssd.capacity=70",
                "root.analytics.default-node-label-expression=ssd");
        writeQueues(Stream.concat(lines, Stream.of(moreLines)).toArray(String[]::new));
        TestCluster cluster = start(Map.of(
                "yarn.resource-types",
                "yarn.io/gpu",
                "yarn.resourcemanager.scheduler.monitor.enable",
                "true",
                "yarn.scheduler.fair.preemption",
                "true",
                "yarn.scheduler.fair.preemption.cluster-utilization-threshold",
                "0"));
        cluster.addLabel("ssd", false).addNodes(40, PLAIN_NODE);
        IntStream.range(0, 8)
                .forEach(node -> cluster.addNode(
                        TestCluster.DEFAULT_RACK, "gpu", gigabytes(256, 48).with(2, 4)));
        IntStream.range(0, 12).forEach(node -> cluster.addNode(TestCluster.DEFAULT_RACK, "ssd", PLAIN_NODE));
        return cluster;
    }

    private static TestApplication running(TestCluster cluster, String queue, AskRow ask) {
        TestApplication application = cluster.submit("user-of-" + queue, queue).ask(ask);
        cluster.settle();
        application.containers().forEach(grant -> cluster.nodeOf(grant).start(grant));
        return application;
    }

    private static AskRow gpus() {
        return AskRow.anywhere(1, ONE_GPU, 100).in("gpu");
    }

    private static Map<String, Long> byPartition(TestApplication application) {
        return application.containers().stream()
                .collect(Collectors.groupingBy(Grant::partition, Collectors.counting()));
    }

    @Test
    void p1AQueueAloneGetsItsMaximumOfALabel() throws IOException {
        assertThat(running(clusterP(), "ml", gpus()).containers()).hasSize(32);
        TestApplication analytics = running(clusterP(), "analytics", gpus());
        assertThat(analytics.containers()).hasSize(12);
        assertThat(analytics.report().diagnostics())
                .contains(PREFIX + "root.analytics" + LABELS + ".gpu.maximum-capacity");
    }

    @Test
    void p1UnderContentionEachGetsItsGuarantee() throws IOException {
        TestCluster cluster = clusterP();
        TestApplication ml = cluster.submit("a", "ml").ask(gpus());
        TestApplication analytics = cluster.submit("b", "analytics").ask(gpus());
        cluster.settle();
        assertThat(ml.containers()).hasSizeGreaterThanOrEqualTo(25);
        assertThat(analytics.containers()).hasSizeGreaterThanOrEqualTo(6);
    }

    @Test
    void p2WorkWithoutALabelGoesToItsQueuesOwn() throws IOException {
        assertThat(byPartition(running(clusterP(), "analytics", AskRow.anywhere(1, TASK, 5))))
                .isEqualTo(Map.of("ssd", 5L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "fair", "fifo", "ceei", "decay", "least-attained", "backfill"})
    void p3UnlabelledWorkBorrowsAndGivesWay(String scheduler) throws IOException {
        TestCluster cluster = clusterP().use(scheduler(scheduler));
        TestApplication borrower = running(cluster, "ml", AskRow.anywhere(1, TASK, ENDLESS));
        assertThat(byPartition(borrower)).isEqualTo(Map.of("", 80L, "ssd", 24L));

        TestApplication owner =
                running(cluster, "analytics", AskRow.anywhere(1, TASK, 10).in("ssd"));
        cluster.elapse(Duration.ofMinutes(1));
        assertThat(owner.containers()).hasSize(10);
        assertThat(borrower.completions())
                .hasSize(10)
                .map(Completion::exitStatus)
                .containsOnly(ExitStatus.PREEMPTED);
    }

    @Test
    void p7AConstrainedRequestWithoutALabelStaysOffExclusivePartitions() throws IOException {
        Constraint apart =
                new Constraint.Cardinality(Constraint.Scope.NODE, new Constraint.Namespace.Self(), Set.of("web"), 0, 0);
        assertThat(byPartition(running(clusterP(), "ml", AskRow.request(1, TASK, 60, Set.of("web"), apart))))
                .isEqualTo(Map.of("", 40L));
    }

    @Test
    void u7AQueueWithoutCapacityOnALabelIsWarnedOfAndNamed() throws IOException {
        writeQueues("root.queues=default", "root.default.capacity=100", "root.default" + LABELS + "=gpu");
        TestCluster cluster = start(Map.of());
        cluster.addNode(TestCluster.DEFAULT_RACK, "gpu", gigabytes(64, 64));
        String setting = PREFIX + "root.default" + LABELS + ".gpu.capacity";

        assertThat(cluster.warnings()).singleElement().asString().contains(setting, "no capacity");
        assertThat(running(cluster, "default", AskRow.anywhere(1, TASK, 17).in("gpu"))
                        .report()
                        .diagnostics())
                .contains(setting, "no capacity");
    }

    @Test
    void fairsFileGivesAccessAndItsQueuesShareAndPreemptOnALabel() throws IOException {
        Files.writeString(conf.resolve("fair-scheduler.xml"), """
   <allocations>
     <defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout>
     <defaultFairSharePreemptionThreshold>1</defaultFairSharePreemptionThreshold>
     <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
     <queue name="ml"><weight>3</weight><accessibleNodeLabels>gpu, ssd</accessibleNodeLabels></queue>
     <queue name="labs" type="parent">
       <accessibleNodeLabels>gpu</accessibleNodeLabels>
       <defaultNodeLabelExpression>gpu</defaultNodeLabelExpression>
     </queue>
     <queue name="plain"><accessibleNodeLabels>-</accessibleNodeLabels></queue>
   </allocations>""");
        TestCluster cluster = clusterP().use(new FairPlugin());
        TestApplication lab = running(cluster, "labs.new", AskRow.anywhere(1, ONE_GPU, 100));
        assertThat(byPartition(lab)).isEqualTo(Map.of("gpu", 32L));
        assertThatThrownBy(() -> lab.ask(AskRow.anywhere(2, TASK, 1).in("ssd"))).hasMessageContaining("may not use");
        assertThatThrownBy(() -> running(cluster, "plain", gpus())).hasMessageContaining("may not use");

        TestApplication ml = running(cluster, "ml", gpus());
        cluster.elapse(A_WHILE);
        assertThat(List.of(ml, lab)).map(each -> each.containers().size()).containsExactly(24, 8);
    }

    @Test
    void fairRefusesALabelThatTheParentLacks() throws IOException {
        Files.writeString(conf.resolve("fair-scheduler.xml"), """
   <allocations><queue name="a"><accessibleNodeLabels>gpu</accessibleNodeLabels>
     <queue name="b"><accessibleNodeLabels>ssd</accessibleNodeLabels></queue>
   </queue></allocations>""");
        assertThatThrownBy(() -> start(Map.of()).use(new FairPlugin()))
                .hasMessageContainingAll("root.a.b.accessibleNodeLabels", "'ssd'");
    }
}
