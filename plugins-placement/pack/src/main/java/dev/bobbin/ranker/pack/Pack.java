package dev.bobbin.ranker.pack;

import dev.bobbin.api.ranker.CostBounds;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import java.util.Optional;

/**
 * Prefers the node that a container leaves fullest, by its most used resource. For its bounds, nodes are measured by their capacity
 * in each type, then by how full they are, and then by the negative of what is used of each type.
 *
 * @param types how many are measured. The bounds tell nothing of a node that has a later one
 */
record Pack(int types) implements Ranker, CostBounds {
    /** Leaves room for the two measures that belong to no type. */
    static final int MOST_TYPES = (MAX_MEASURES - 2) / 2;

    @Override
    public double cost(NodeView node, Resources shape, Demand demand) {
        Resources used = node.used();
        Resources capacity = node.capacity();
        double share = 0;
        for (int type = 0; type < capacity.length(); type++) {
            long whole = capacity.get(type);
            share = whole > 0 ? Math.max(share, (double) (used.get(type) + shape.get(type)) / whole) : share;
        }
        return -share;
    }

    @Override
    public Optional<CostBounds> bounds(Demand demand) {
        return Optional.of(this);
    }

    @Override
    public int measures() {
        return mostTypes() + 1;
    }

    @Override
    public void measure(NodeView node, double[] measures) {
        Resources capacity = node.capacity();
        for (int type = 0; type < types; type++) {
            measures[type] = capacity.get(type) > 0 ? (double) capacity.get(type) : Double.POSITIVE_INFINITY;
            measures[mostUsed(type)] = (double) -node.used().get(type);
        }
        measures[types] = -node.used().dominantShareOf(capacity);
        measures[mostTypes()] = -capacity.length();
    }

    @Override
    public double floor(double[] least, Resources shape) {
        double share = -least[mostTypes()] > types ? Double.POSITIVE_INFINITY : 0;
        for (int type = 0; type < types; type++) {
            share = Math.max(share, ((double) shape.get(type) - least[mostUsed(type)]) / least[type]);
        }
        return -share;
    }

    private int mostUsed(int type) {
        return types + 1 + type;
    }

    private int mostTypes() {
        return 2 * types + 1;
    }
}
