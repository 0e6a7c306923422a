package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the node index and the line against a plain scan of all nodes. The clock stands still, so no timer helps. */
class PlacementPropertyTest extends KernelTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void everyContainerGoesToACheapestEligibleNodeAndNoneWaitsWhileOneHasRoom(long seed) {
        Random random = new Random(seed);
        cluster.kernel()
                .policies()
                .adopt(new PreparedPolicy.OfRanker(
                        "emptiest", (node, shape, demand) -> node.used().dominantShareOf(node.capacity())));
        List<TestApplication> applications = new ArrayList<>();
        Map<TestApplication, String> blacklists = new HashMap<>();
        Map<TestApplication, Resources> shapes = new HashMap<>();
        for (int step = 0; step < 400; step++) {
            int dice = random.nextInt(10);
            if (dice == 0 || step == 0) {
                cluster.addNode("/rack" + random.nextInt(3), "", room(1 + random.nextInt(6)));
            } else if (dice < 4 && !applications.isEmpty()) {
                TestApplication application = applications.get(random.nextInt(applications.size()));
                application.complete(application.containers().size());
            } else {
                cluster.settle();
                Resources shape = room(1 + random.nextInt(4));
                String avoided = "/rack" + random.nextInt(4);
                List<NodeReport> options = options(cluster.kernel().reports().nodes(), shape, avoided);
                TestApplication application = cluster.submit("alice", "default")
                        .update(new MasterUpdate(
                                0,
                                List.of(AskRow.anywhere(1, shape, 1)),
                                List.of(),
                                List.of(avoided),
                                List.of(),
                                Optional.empty()));
                cluster.settle();
                assertThat(application.containers())
                        .hasSize(Math.min(1, options.size()))
                        .allSatisfy(grant -> assertThat(cheapest(options)).contains(grant.node()));
                applications.add(application);
                blacklists.put(application, avoided);
                shapes.put(application, shape);
            }
            cluster.settle();
            List<NodeReport> nodes = cluster.kernel().reports().nodes();
            applications.stream()
                    .filter(application -> application.report().usage().pendingContainers() > 0)
                    .forEach(waiting -> assertThat(options(nodes, shapes.get(waiting), blacklists.get(waiting)))
                            .isEmpty());
        }
    }

    private static List<NodeReport> options(List<NodeReport> nodes, Resources shape, String avoidedRack) {
        return nodes.stream()
                .filter(node -> !node.spec().rack().equals(avoidedRack)
                        && node.used().plus(shape).fitsIn(node.spec().capacity()))
                .toList();
    }

    private static List<NodeId> cheapest(List<NodeReport> nodes) {
        ToDoubleFunction<NodeReport> cost =
                node -> node.used().dominantShareOf(node.spec().capacity());
        double least = nodes.stream().mapToDouble(cost).min().orElseThrow();
        return nodes.stream()
                .filter(node -> cost.applyAsDouble(node) == least)
                .map(node -> node.spec().id())
                .toList();
    }
}
