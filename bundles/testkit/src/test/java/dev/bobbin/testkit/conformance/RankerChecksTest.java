package dev.bobbin.testkit.conformance;

import static dev.bobbin.testkit.conformance.Verdicts.failures;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.ranker.CostBounds;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RankerChecksTest {
    private static final String PURITY = "gives the same cost for the same node, shape and demand: ";

    private static Plugin<?> ranker(Ranker ranker) {
        return FixedPlugin.of(ranker);
    }

    @Test
    void aSoundOnePasses() throws Exception {
        Verdicts.passesEveryCheck(ranker((node, shape, demand) -> node.used().dominantShareOf(node.capacity())));
    }

    @Test
    void dividingByTheDevicesOfANodeWithoutAnyFails() throws Exception {
        assertThat(failures(ranker((node, shape, demand) ->
                        (double) node.used().get(2) / node.capacity().get(2))))
                .contains("NaN");
    }

    @Test
    void aFloorAboveACostFails() throws Exception {
        Ranker ranker = new Ranker() {
            @Override
            public double cost(NodeView node, Resources shape, Demand demand) {
                return node.used().memory() - shape.memory();
            }

            @Override
            public Optional<CostBounds> bounds(Demand demand) {
                return Ranker.byNode(node -> node.used().memory()).bounds(demand);
            }
        };

        assertThat(failures(ranker(ranker))).startsWith("has no floor above a cost: floor gave");
    }

    @Test
    void takingTurnsFails() throws Exception {
        AtomicInteger turn = new AtomicInteger();
        assertThat(failures(ranker((node, shape, demand) -> turn.incrementAndGet())))
                .startsWith(PURITY + "cost gave");
    }

    @Test
    void dependingOnTheIdentityOfAViewFails() throws Exception {
        assertThat(failures(ranker((node, shape, demand) -> System.identityHashCode(node))))
                .startsWith(PURITY + "The same workload, run twice");
    }

    @Test
    void readingTheDemandWithoutSayingSoFails() throws Exception {
        assertThat(failures(ranker((node, shape, demand) -> demand.entries().size())))
                .contains("readsDemand() is false");
    }
}
