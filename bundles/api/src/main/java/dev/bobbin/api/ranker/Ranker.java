package dev.bobbin.api.ranker;

import dev.bobbin.api.plugin.Policy;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import org.osgi.annotation.versioning.ConsumerType;

/** Chooses among nodes. The kernel keeps the costs in an index, and asks again only for nodes that have changed. */
@ConsumerType
public interface Ranker extends Policy {
    /**
     * The cost of one more container of a shape on a node where it fits: a finite number, and a pure function of the
     * arguments. The cheapest node wins, and ties break the same way in every run.
     */
    double cost(NodeView node, Resources shape, Demand demand);

    /** Whether costs depend on the demand. If so, all nodes are costed again when it shifts. Asked once. */
    default boolean readsDemand() {
        return false;
    }
}
