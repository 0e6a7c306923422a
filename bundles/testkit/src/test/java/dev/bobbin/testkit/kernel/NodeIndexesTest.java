package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which shapes have an index, as the calls into the ranker show. */
class NodeIndexesTest extends KernelTest {
    private int calls;

    private void use(Ranker ranker) {
        cluster.kernel().policies().adopt(new PreparedPolicy.OfRanker("counting", ranker));
    }

    private void grant(TestApplication application, AskRow row) {
        application.ask(row);
        cluster.kernel().advance();
        assertThat(application.heartbeat().granted()).hasSize(row.count());
    }

    @Test
    void plainAsksLeaveTheIndexToRequestsOfTheSameShape() {
        int nodes = 2000;
        use(Ranker.byNode(node -> {
            calls++;
            return node.used().memory();
        }));
        cluster.addNodes(nodes, room(4));
        cluster.settle();
        TestApplication application = cluster.submit("alice", "default");
        Runnable turn = () -> {
            grant(application, AskRow.anywhere(1, ONE, 1));
            grant(application, AskRow.request(1, ONE, 1, Set.of(), Constraint.none()));
            grant(application, AskRow.request(2, Resources.of(2048, 1), 20, Set.of(), Constraint.none()));
        };
        turn.run();
        calls = 0;

        IntStream.range(0, 10).forEach(unused -> turn.run());

        assertThat(calls).isBetween(220, nodes);
    }

    @Test
    void anIndexOfAQuietPartitionDoesNotKeepUnusedOnesFromGivingWay() {
        int nodes = 20;
        cluster = TestCluster.in(
                conf,
                Map.of(
                        "yarn.scheduler.minimum-allocation-mb",
                        "1",
                        "yarn.resource-types.memory-mb.increment-allocation",
                        "1"));
        use((node, shape, demand) -> ++calls * 0);
        cluster.addLabel("quiet", true);
        for (int node = 0; node < nodes; node++) {
            cluster.addNode(TestCluster.DEFAULT_RACK, "quiet", room(2));
        }
        cluster.addNodes(nodes, room(100));
        cluster.settle();
        TestApplication application = cluster.submit("alice", "default");
        grant(
                application,
                AskRow.request(1, ONE, 1, Set.of(), Constraint.none()).in("quiet"));

        // More shapes than there is space for indexes.
        for (int size = 1025; size < 5100; size++) {
            grant(application, AskRow.anywhere(1, Resources.of(size, 1), 4));
            application.complete(4);
        }
        calls = 0;
        grant(application, AskRow.anywhere(1, ONE, 100));

        assertThat(calls).isBetween(100, 100 + 5 * nodes);
    }
}
