package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Footprint;
import dev.bobbin.kernel.ledger.Load;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Predicate;

/** The room that is free now, in the ranker's order. */
record FreeRoom(Partition partition, NodeIndexes indexes, Ranker ranker, Demand demand) implements CandidateRoom {

    @Override
    public NodeIndex index(Ask ask) {
        return indexes.indexWithRoom(partition, ask);
    }

    @Override
    public Load load(Node node) {
        return node.committedLoad();
    }

    @Override
    public NodeIndex narrow(NodeIndex index, Ask ask) {
        return indexes.narrow(index, ask);
    }

    @Override
    public boolean takes(Node node, List<Ask> assumed, Footprint footprint) {
        return true;
    }

    @Override
    public OptionalDouble cost(Node node, List<Ask> assumed, Ask ask) {
        Resources shape = ask.shape();
        Load committed = CandidateRoom.with(node.committedLoad(), assumed, node);
        if (node.isLate() || !partition.enforcement().fitsBeside(committed, ask.footprint(), node)) {
            return OptionalDouble.empty();
        }
        NodeView view = new Assumed(node, CandidateRoom.with(node.load(), assumed, node), assumed);
        return OptionalDouble.of(
                node.avoidance().byAll()
                        ? NodeIndex.LAST_RESORT
                        : ranker.forAsk(ask).cost(view, shape, demand));
    }

    /** A node as a ranker would see it with more containers. */
    private record Assumed(Node node, Load load, List<Ask> asks) implements NodeView {
        @Override
        public NodeId id() {
            return node.id();
        }

        @Override
        public String rack() {
            return node.rack();
        }

        @Override
        public Resources capacity() {
            return node.capacity();
        }

        @Override
        public Map<String, String> attributes() {
            return node.attributes();
        }

        @Override
        public List<Integer> sharedGpus() {
            return load.sharedGpus();
        }

        @Override
        public List<GpuPool> gpuPools() {
            return node.gpuPools();
        }

        @Override
        public List<GpuPool> freeGpus() {
            return load.freeGpus(node);
        }

        @Override
        public Resources used() {
            return load.used();
        }

        @Override
        public Collection<Container> containers() {
            return node.containers();
        }

        @Override
        public int tagCount(String tag, Predicate<ApplicationId> applications) {
            return node.tagCount(tag, applications)
                    + (int) asks.stream()
                            .filter(ask -> ask.tags().contains(tag)
                                    && applications.test(ask.owner().id()))
                            .count();
        }

        @Override
        public List<Ask> reservations() {
            return node.reservations();
        }
    }
}
