package dev.bobbin.api.ranker;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** See {@link Ranker#byNode}. A node's one measure is its cost. */
record NodeRanker(ToDoubleFunction<NodeView> costOf) implements Ranker, CostBounds {
    @Override
    public double cost(NodeView node, Resources shape, Demand demand) {
        return costOf.applyAsDouble(node);
    }

    @Override
    public Optional<CostBounds> bounds(Demand demand) {
        return Optional.of(this);
    }

    @Override
    public int measures() {
        return 1;
    }

    @Override
    public void measure(NodeView node, double[] measures) {
        measures[0] = costOf.applyAsDouble(node);
    }

    @Override
    public double floor(double[] least, Resources shape) {
        return least[0];
    }
}
