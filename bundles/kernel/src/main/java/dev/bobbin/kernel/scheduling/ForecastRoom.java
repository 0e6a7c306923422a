package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Footprint;
import dev.bobbin.kernel.ledger.Load;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Predicate;

/**
 * The room that there will be at a time. The nodes that are busy until then come first, which leaves as much as can be of what is
 * free now to work that runs for longer.
 */
final class ForecastRoom implements CandidateRoom {
    private final Partition partition;
    private final Map<Footprint, NodeIndex> indexes = new HashMap<>();

    /** By slot. */
    private final Load[] staying;

    ForecastRoom(Partition partition, Predicate<Container> stays) {
        this.partition = partition;
        staying = new Load[partition.nodeTable().slots()];
        for (Node node : partition.nodes()) {
            staying[node.slot()] = node.containers().stream().allMatch(stays)
                    ? node.load()
                    : Load.of(node.containers().stream().filter(stays), node);
        }
    }

    @Override
    public NodeIndex index(Ask ask) {
        return indexes.computeIfAbsent(
                ask.footprint(),
                unused -> NodeIndex.of(partition.nodeTable(), partition.nodes(), node -> cost(node, List.of(), ask)));
    }

    @Override
    public Load load(Node node) {
        return staying[node.slot()];
    }

    @Override
    public boolean takes(Node node, List<Ask> assumed, Footprint footprint) {
        return true;
    }

    @Override
    public OptionalDouble cost(Node node, List<Ask> assumed, Ask ask) {
        Resources shape = ask.shape();
        Load then = CandidateRoom.with(load(node), assumed, node);
        if (node.isLate() || node.isClaimed() || !partition.enforcement().fitsBeside(then, ask.footprint(), node)) {
            return OptionalDouble.empty();
        }
        Resources stillToCome = node.used().minusOrZero(then.used());
        return OptionalDouble.of(shape.minusOrZero(stillToCome).dominantShareOf(shape));
    }
}
