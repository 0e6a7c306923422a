package dev.bobbin.kernel.scheduling;

import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Footprint;
import dev.bobbin.kernel.ledger.Load;
import dev.bobbin.kernel.ledger.Node;
import java.util.List;
import java.util.OptionalDouble;

/** The room on which a {@link HandlerProblem} is posed. */
interface CandidateRoom {
    /** The nodes that may take a container of an ask while nothing is assumed, best first. This may change the kernel's indexes. */
    NodeIndex index(Ask ask);

    /** What counts as taken of a node. */
    Load load(Node node);

    /** What {@link #index} has given for an ask, perhaps without some nodes that break its constraint. */
    default NodeIndex narrow(NodeIndex index, Ask ask) {
        return index;
    }

    /** Whether a node that is in an index takes a container beside some assumed containers. */
    boolean takes(Node node, List<Ask> assumed, Footprint footprint);

    /** What an index would have for a node with assumed containers on it; nothing if it would leave the node out. */
    OptionalDouble cost(Node node, List<Ask> assumed, Ask ask);

    static Load with(Load load, List<Ask> assumed, Node node) {
        Load sum = load;
        for (Ask ask : assumed) {
            sum = sum.plus(ask.footprint(), node);
        }
        return sum;
    }
}
