package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Footprint;
import dev.bobbin.kernel.ledger.Load;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Predicate;

/** The room that there will be once all but some containers have ended, on the nodes that come closest to it first. */
record FutureRoom(Partition partition, NodeIndexes indexes, Predicate<Container> stays) implements CandidateRoom {
    @Override
    public NodeIndex index(Ask ask) {
        return indexes.byShortfall(partition, ask.footprint());
    }

    @Override
    public boolean takes(Node node, List<Ask> assumed, Footprint footprint) {
        return !node.isLate()
                && !node.isClaimed()
                && partition.enforcement().fitsBeside(CandidateRoom.with(load(node), assumed, node), footprint, node);
    }

    @Override
    public Load load(Node node) {
        return Load.of(node.containers().stream().filter(stays), node);
    }

    @Override
    public OptionalDouble cost(Node node, List<Ask> assumed, Ask ask) {
        Resources shape = ask.shape();
        if (!takes(node, assumed, ask.footprint())) {
            return OptionalDouble.empty();
        }
        Resources taken =
                CandidateRoom.with(node.committedLoad(), assumed, node).against(ask.footprint(), node);
        return OptionalDouble.of(
                partition.enforcement().missing(taken, shape, node.capacity()).dominantShareOf(shape));
    }
}
