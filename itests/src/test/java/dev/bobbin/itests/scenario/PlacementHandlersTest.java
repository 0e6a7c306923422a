package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.placement.Constraint.Cardinality;
import dev.bobbin.api.placement.Constraint.Namespace;
import dev.bobbin.api.placement.Constraint.Scope;
import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.placement.disabled.DisabledPlugin;
import dev.bobbin.placement.processor.ProcessorPlugin;
import dev.bobbin.placement.scheduler.SchedulerPlacementPlugin;
import dev.bobbin.ranker.pack.PackPlugin;
import dev.bobbin.ranker.spread.SpreadPlugin;
import dev.bobbin.ranker.stranding.LeastStrandedPlugin;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Constraints with known outcomes, under the shipped handlers. */
class PlacementHandlersTest extends Scenario {
    private static final Resources SMALL = gigabytes(1, 1);
    private static final Duration PAST_THE_WINDOW = Duration.ofSeconds(5);
    private static final Constraint CUDA = new Constraint.Attribute("nm.yarn.io/cuda", true, "12");
    private static final AskRow SERVERS = request(1, "ps", 2, counting(Scope.NODE, "ps", 0, 0));
    private static final AskRow WORKERS = request(
            2, "worker", 4, new Constraint.AllOf(List.of(CUDA, counting(Scope.RACK, "ps", 1, Integer.MAX_VALUE))));
    private static final AskRow FOUR_APART = request(1, "zk", 4, counting(Scope.NODE, "zk", 0, 0));

    private static Constraint counting(Scope scope, String tag, int least, int most) {
        return new Cardinality(scope, new Namespace.Self(), Set.of(tag), least, most);
    }

    private static AskRow request(long id, String tag, int count, Constraint constraint) {
        return AskRow.request(id, SMALL, count, Set.of(tag), constraint);
    }

    private TestCluster cluster(Plugin<?> handler, int nodes) {
        TestCluster cluster = start(Map.of()).use(handler);
        cluster.addNodes(nodes, gigabytes(8, 8));
        return cluster;
    }

    static Stream<Arguments> policies() {
        return Stream.concat(
                Stream.of(Arguments.of("scheduler", "capacity", "spread")),
                Stream.of("capacity", "fair", "fifo", "ceei", "backfill")
                        .flatMap(scheduler -> Stream.of("spread", "pack", "least-stranded")
                                .map(ranker -> Arguments.of("placement-processor", scheduler, ranker))));
    }

    @ParameterizedTest
    @MethodSource("policies")
    void p4AllFifteenRun(String handler, String scheduler, String ranker) {
        TestCluster cluster = cluster(named(handler, new ProcessorPlugin(), new SchedulerPlacementPlugin()), 5)
                .use(
                        scheduler(scheduler),
                        named(ranker, new SpreadPlugin(), new PackPlugin(), new LeastStrandedPlugin()));
        TestApplication application = cluster.submit("a", "default")
                .ask(
                        request(1, "zk", 3, counting(Scope.NODE, "zk", 0, 0)),
                        request(2, "hbase", 5, counting(Scope.RACK, "zk", 1, Integer.MAX_VALUE)),
                        request(3, "spark", 7, counting(Scope.NODE, "hbase", 1, 3)));
        cluster.elapse(PAST_THE_WINDOW);

        assertThat(application.containers()).hasSize(15);
        assertThat(hosts(application, "zk")).doesNotHaveDuplicates();
        List<String> hbase = hosts(application, "hbase");
        assertThat(hosts(application, "spark"))
                .allSatisfy(
                        host -> assertThat(Collections.frequency(hbase, host)).isBetween(1, 3));
    }

    private static List<String> hosts(TestApplication application, String tag) {
        return application.containers().stream()
                .filter(grant -> grant.tags().contains(tag))
                .map(grant -> grant.node().host())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void p5ServersGoWhereTheirWorkersCanWhicheverIsAskedFirst(boolean serversFirst) {
        TestCluster cluster = cluster(new ProcessorPlugin(), 40);
        cluster.addNode(spec -> new NodeSpec(spec.id(), 8042, "/far", "", gigabytes(8, 8), "")
                .labelled("", Map.of("nm.yarn.io/cuda", "12")));
        TestApplication application = cluster.submit("a", "default").ask(serversFirst ? SERVERS : WORKERS);
        cluster.elapse(Duration.ofSeconds(2));
        application.ask(serversFirst ? WORKERS : SERVERS);
        cluster.elapse(PAST_THE_WINDOW);

        assertThat(hosts(application, "ps")).hasSize(2).doesNotHaveDuplicates().contains("host41");
        assertThat(hosts(application, "worker")).hasSize(4).containsOnly("host41");
    }

    @Test
    void p6TheProcessorRejectsWhatCannotBePlaced() {
        TestCluster cluster = cluster(new ProcessorPlugin(), 3);
        TestApplication application = cluster.submit("a", "default").ask(FOUR_APART);
        cluster.elapse(PAST_THE_WINDOW);
        assertThat(application.containers()).hasSize(3);
        assertThat(application.rejections())
                .map(rejection -> rejection.request().count())
                .containsExactly(1);
        assertThat(application.report().diagnostics()).contains("NOTIN,NODE,zk rules out 3");
    }

    @Test
    void p6SchedulerWaitsAndSaysWhy() {
        TestCluster cluster = cluster(new SchedulerPlacementPlugin(), 3);
        TestApplication application = cluster.submit("a", "default").ask(FOUR_APART);
        cluster.elapse(Duration.ofMinutes(1));
        assertThat(application.containers()).hasSize(3);
        assertThat(application.rejections()).isEmpty();
        assertThat(application.report().diagnostics()).contains("waits", "NOTIN,NODE,zk rules out 3");
    }

    @Test
    void p6DisabledRefusesAConstraintButNotAGang() {
        TestCluster cluster = cluster(new DisabledPlugin(), 3);
        TestApplication application = cluster.submit("a", "default");
        assertThatThrownBy(() -> application.ask(FOUR_APART)).hasMessageContaining("placement-constraints.handler");
        application.ask(request(1, AskRow.GANG, 4, Constraint.none()));
        cluster.settle();
        assertThat(application.containers()).hasSize(4);
    }

    @Test
    void theProcessorRejectsNothingThatOnlyLacksRoom() {
        TestCluster cluster = cluster(new ProcessorPlugin(), 1);
        cluster.addNode(spec -> spec.withCapacity(SMALL).labelled("", Map.of("nm.yarn.io/cuda", "12")));
        TestApplication resident = cluster.submit("b", "default").ask(AskRow.request(1, SMALL, 1, Set.of(), CUDA));
        cluster.settle();
        TestApplication application = cluster.submit("a", "default")
                .ask(request(1, "db", 1, CUDA), request(2, "web", 1, counting(Scope.RACK, "db", 1, 1)));
        cluster.elapse(Duration.ofMinutes(1));
        assertThat(application.rejections()).isEmpty();

        resident.finish();
        cluster.elapse(PAST_THE_WINDOW);
        assertThat(application.containers()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"is UNHEALTHY", "is SHUTDOWN", "has not reported"})
    void theProcessorWaitsForTheOnlyMatchingNode(String condition) {
        TestCluster cluster = cluster(new ProcessorPlugin(), 0);
        TestNode plain = cluster.addNode(gigabytes(8, 8));
        TestNode cuda = cluster.addNode(spec -> spec.withCapacity(SMALL).labelled("", Map.of("nm.yarn.io/cuda", "12")));
        switch (condition) {
            case "is UNHEALTHY" -> cuda.reportHealth(false);
            case "is SHUTDOWN" ->
                cluster.kernel().nodes().unregister(cuda.spec().id());
            default -> {
                cluster.restart();
                plain.register();
            }
        }

        TestApplication application = cluster.submit("a", "default").ask(request(1, "db", 1, CUDA));
        TestApplication tooLarge =
                cluster.submit("b", "default").ask(AskRow.request(1, gigabytes(2, 1), 1, Set.of(), CUDA));
        cluster.elapse(PAST_THE_WINDOW);
        assertThat(application.rejections()).isEmpty();
        assertThat(application.report().diagnostics()).contains("out of service: host2:8041 " + condition);
        assertThat(tooLarge.rejections()).hasSize(1);

        cuda.reportHealth(true);
        cuda.register();
        cluster.elapse(PAST_THE_WINDOW);
        assertThat(hosts(application, "db")).containsExactly("host2");
    }

    @Test
    void theProcessorWaitsForDevicesThatTookTheirAttributesWithThem() {
        TestCluster cluster = TestCluster.in(conf, Map.of("yarn.resource-types", "yarn.io/gpu"))
                .use(new ProcessorPlugin());
        Resources oneGpu = Resources.of(1024, 1, 1);
        cluster.addNode(oneGpu);
        TestNode cuda =
                cluster.addNode(spec -> spec.withCapacity(oneGpu).labelled("", Map.of("nm.yarn.io/cuda", "12")));
        NodeSpec withheld = cuda.spec().withCapacity(Resources.of(1024, 1)).labelled("", Map.of());
        cluster.kernel().nodes().register(withheld, NodeStatus.IDLE, Set.of());

        TestApplication application =
                cluster.submit("a", "default").ask(AskRow.request(1, oneGpu, 1, Set.of("db"), CUDA));
        cluster.elapse(PAST_THE_WINDOW);
        assertThat(application.rejections()).isEmpty();

        cuda.register();
        cluster.elapse(PAST_THE_WINDOW);
        assertThat(hosts(application, "db")).containsExactly("host2");
    }

    @Test
    void theProcessorWaitsForNoNodeThatWouldNotMatchOrIsBackOnAnotherPort() {
        TestCluster cluster = cluster(new ProcessorPlugin(), 2);
        NodeId former = cluster.addNode(gigabytes(8, 8)).spec().id();
        cluster.kernel().nodes().unregister(former);
        TestApplication attribute = cluster.submit("a", "default").ask(request(1, "db", 1, CUDA));
        TestApplication apart = cluster.submit("b", "default").ask(FOUR_APART);
        cluster.elapse(PAST_THE_WINDOW);
        assertThat(attribute.rejections()).hasSize(1);
        assertThat(apart.rejections()).isEmpty();

        cluster.addNode(
                spec -> new NodeSpec(new NodeId(former.host(), 9041), 8042, spec.rack(), "", gigabytes(8, 8), ""));
        cluster.elapse(PAST_THE_WINDOW);
        assertThat(apart.containers()).hasSize(3);
        assertThat(apart.rejections()).hasSize(1);
    }

    @Test
    void requestsThatArePendingOutliveASwapOfTheHandler() {
        TestCluster cluster = cluster(new ProcessorPlugin(), 4);
        TestApplication application = cluster.submit("a", "default").ask(FOUR_APART);
        cluster.settle();
        assertThat(application.containers()).isEmpty();
        cluster.use(new DisabledPlugin()).settle();
        assertThat(hosts(application, "zk")).hasSize(4).doesNotHaveDuplicates();
    }

    @Test
    void theProcessorFindsTheOneWayInWhichAGangFits() {
        TestCluster cluster = start(Map.of()).use(new ProcessorPlugin());
        cluster.addNodes(2, gigabytes(6, 8));
        Set<String> gang = Set.of(AskRow.GANG + "=g");
        TestApplication application = cluster.submit("a", "default")
                .ask(
                        AskRow.request(1, gigabytes(3, 1), 2, gang, Constraint.none()),
                        AskRow.request(2, gigabytes(2, 1), 3, gang, Constraint.none()));
        cluster.settle();
        assertThat(application.containers()).hasSize(5);
    }

    @Test
    void theSchedulerIsNotBlamedWhileTheProcessorWaitsForABatch() {
        TestCluster busy = start(Map.of()).use(new ProcessorPlugin());
        busy.addNodes(2, gigabytes(16, 16));
        TestApplication ending = busy.submit("ann", "default").ask(gigabytes(1, 1), 10);
        busy.settle();
        TestApplication waiting = busy.submit("ann", "default")
                .ask(AskRow.request(1, gigabytes(1, 1), 1, Set.of("first"), Constraint.none()));
        busy.settle();

        // Each end puts the request back in line just before a review.
        for (int second = 0; second < 8; second++) {
            busy.stall(Duration.ofSeconds(1));
            ending.complete(1);
            busy.settle();
        }

        assertThat(busy.kernel().policies().current().failures()).isEmpty();
        assertThat(waiting.containers()).hasSize(1);
    }
}
