package dev.bobbin.api.ranker;

import dev.bobbin.api.plugin.Policy;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.NodeView;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.osgi.annotation.versioning.ConsumerType;

/** Chooses among nodes. The kernel may keep a cost until its node changes. */
@ConsumerType
public interface Ranker extends Policy {
    /** A ranker whose cost is a function of the node alone, with its {@link #bounds}. */
    static Ranker byNode(ToDoubleFunction<NodeView> cost) {
        return new NodeRanker(cost);
    }

    /**
     * The cost of one more container of a shape on a node where it fits: a finite number, and a pure function of the
     * arguments. The cheapest node wins, and ties break the same way in every run.
     */
    double cost(NodeView node, Resources shape, Demand demand);

    /**
     * The ranker whose {@link #cost} applies to one ask. Return a record of just those facts about the ask that matter, and not
     * the view: asks with equal rankers share an index, and each new index costs a visit to every node.
     */
    default Ranker forAsk(AskView ask) {
        return this;
    }

    /**
     * What spares the kernel from costing every node that has room, when a shape is rare or there are thousands. It changes no
     * result. Asked for each partition and demand, and not of the rankers of {@link #forAsk}.
     */
    default Optional<CostBounds> bounds(Demand demand) {
        return Optional.empty();
    }

    /** Whether costs depend on the demand. If so, all nodes are costed again when it shifts. Asked once, and for the rankers of {@link #forAsk} too. */
    default boolean readsDemand() {
        return false;
    }
}
