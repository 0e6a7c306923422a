package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.placement.PlacementHandler;
import dev.bobbin.api.placement.PlacementProblem;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AskView;
import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.config.Configuration;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The calls into policies for tags, attributes, gangs and preemption do not grow with the cluster. */
class CostOfRequestsTest extends Scenario {
    private static final Resources TASK = gigabytes(1, 1);
    private static final Constraint RARE = new Constraint.Attribute("os", true, "rare");

    private final List<AskView> turns = new ArrayList<>();
    private long calls;

    private TestCluster cluster(int nodes) {
        TestCluster cluster = start(Map.of(
                "yarn.scheduler.skip.node.multiplier", "1000",
                "yarn.resourcemanager.scheduler.monitor.enable", "true"));
        cluster.kernel().policies().adopt(new PreparedPolicy.OfPlacement("counting", new PlacementHandler() {
            @Override
            public Solution solve(PlacementProblem problem) {
                turns.add(problem.requests().get(0).ask());
                return PlacementHandler.super.solve(problem);
            }
        }));
        cluster.kernel().policies().adopt(new PreparedPolicy.OfRanker("counting", (node, shape, demand) -> {
            calls++;
            return (double) node.used().memory();
        }));
        cluster.addNodes(nodes, gigabytes(4, 4));
        return cluster;
    }

    private static void addRareNode(TestCluster cluster) {
        cluster.addNode(spec -> new NodeSpec(spec.id(), spec.httpPort(), spec.rack(), "", gigabytes(4, 4), "")
                .labelled("", Map.of("os", "rare")));
    }

    static Stream<AskRow> requests() {
        Constraint apart =
                new Constraint.Cardinality(Constraint.Scope.NODE, new Constraint.Namespace.Self(), Set.of("web"), 0, 0);
        return Stream.of(
                AskRow.request(1, TASK, 10, Set.of("web"), apart),
                AskRow.request(1, TASK, 2, Set.of(), RARE),
                AskRow.request(1, TASK, 10, Set.of(AskRow.GANG), Constraint.none()));
    }

    private long costsForASecond(AskRow request, int nodes) {
        TestCluster cluster = cluster(nodes);
        addRareNode(cluster);
        cluster.submit("alice", "default").ask(request);
        cluster.settle();
        calls = 0;
        TestApplication second = cluster.submit("bob", "default").ask(request);
        cluster.settle();

        assertThat(second.containers()).hasSize(request.count());
        return calls;
    }

    @ParameterizedTest
    @MethodSource("requests")
    void tenTimesTheNodesCostARequestNoMore(AskRow request) {
        long few = costsForASecond(request, 50);

        assertThat(costsForASecond(request, 500)).isPositive().isLessThanOrEqualTo(few);
    }

    private long sharesForPreemption(int nodes) throws IOException {
        writeQueues("root.queues=a,b", "root.a.capacity=50", "root.b.capacity=50", "root.a.user-limit-factor=-1");
        TestCluster cluster = cluster(nodes);
        Calculator real = new DominantPlugin().create(Configuration.load(conf).pluginContext(warning -> {}));
        Calculator counting = (Calculator) Proxy.newProxyInstance(
                Calculator.class.getClassLoader(), new Class<?>[] {Calculator.class}, (proxy, method, arguments) -> {
                    calls++;
                    return method.invoke(real, arguments);
                });
        cluster.kernel().policies().adopt(new PreparedPolicy.OfCalculator("counting", counting));
        cluster.submit("alice", "a").ask(TASK, 4 * nodes);
        cluster.settle();
        calls = 0;
        TestApplication claimant = cluster.submit("bob", "b").ask(TASK, 1);
        cluster.elapse(Duration.ofSeconds(30));

        assertThat(claimant.containers()).hasSize(1);
        return calls;
    }

    @Test
    void tenTimesTheContainersCostAPreemptionNoMore() throws IOException {
        long few = sharesForPreemption(50);

        assertThat(sharesForPreemption(500)).isPositive().isLessThanOrEqualTo(few);
    }

    @Test
    void constraintsThatStayUnmetTakeTurnsAndAreServedWhenANodeComes() {
        TestCluster cluster = cluster(5000);
        List<TestApplication> waiting = Stream.generate(
                        () -> cluster.submit("alice", "default").ask(AskRow.request(1, TASK, 1, Set.of(), RARE)))
                .limit(200)
                .toList();
        cluster.settle().stall(Duration.ofSeconds(11));
        turns.clear();

        cluster.settle();
        assertThat(turns).hasSizeBetween(50, 110);
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(Set.copyOf(turns)).hasSameSizeAs(waiting);

        addRareNode(cluster);
        cluster.settle();
        assertThat(waiting.get(0).containers()).hasSize(1);
    }
}
