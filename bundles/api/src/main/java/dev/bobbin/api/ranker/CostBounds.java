package dev.bobbin.api.ranker;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Lets the kernel rule out many nodes at once, for a shape of any size. A few numbers, its measures, describe each node. The kernel
 * sorts the nodes by the first measure, then by the second and so on, keeps the least of each for ranges of them, and passes
 * over a range whose {@link #floor} cannot beat the best node so far. To learn the most of something, measure its negative.
 */
@ConsumerType
public interface CostBounds {
    /** The most measures that a node may have. */
    int MAX_MEASURES = 64;

    /** How many measures each node has. Asked once. */
    int measures();

    /** Fills in a node's measures, which start at zero. Called when the node has changed. */
    void measure(NodeView node, double[] measures);

    /**
     * No more than the {@link Ranker#cost} of a shape on any of some nodes that has room for it. A floor that is too low costs
     * time, and one that is too high hides the best node. For nodes that are all alike it should be exactly their cost, or each
     * is visited.
     *
     * @param least the least of each measure among those nodes; only to be read
     */
    double floor(double[] least, Resources shape);
}
