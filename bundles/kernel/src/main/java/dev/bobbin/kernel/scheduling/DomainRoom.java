package dev.bobbin.kernel.scheduling;

import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Footprint;
import dev.bobbin.kernel.ledger.Load;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;

/** The part of some room that lies on some nodes. Asks that share an index of the whole share one here. */
record DomainRoom(Partition partition, CandidateRoom whole, Set<Node> nodes, Map<NodeIndex, NodeIndex> indexes)
        implements CandidateRoom {
    DomainRoom(Partition partition, CandidateRoom whole, Set<Node> nodes) {
        this(partition, whole, nodes, new HashMap<>());
    }

    @Override
    public NodeIndex index(Ask ask) {
        return indexes.computeIfAbsent(
                whole.index(ask),
                unused -> NodeIndex.of(partition.nodeTable(), nodes, node -> cost(node, List.of(), ask)));
    }

    @Override
    public Load load(Node node) {
        return whole.load(node);
    }

    @Override
    public boolean takes(Node node, List<Ask> assumed, Footprint footprint) {
        return true;
    }

    @Override
    public OptionalDouble cost(Node node, List<Ask> assumed, Ask ask) {
        return nodes.contains(node) ? whole.cost(node, assumed, ask) : OptionalDouble.empty();
    }
}
