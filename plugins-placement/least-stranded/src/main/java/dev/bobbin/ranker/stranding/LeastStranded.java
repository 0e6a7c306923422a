package dev.bobbin.ranker.stranding;

import dev.bobbin.api.ranker.CostBounds;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import java.util.IdentityHashMap;
import java.util.Optional;

/**
 * Costs a container by how many more of a node's devices it puts out of reach of the shapes that have been asking for devices,
 * averaged by how often each has. Between equals, and so wherever there are no devices, the emptiest node wins.
 */
final class LeastStranded implements Ranker {
    /** Less than a thousandth of a GPU. */
    private static final double WEIGHT_OF_FULLNESS = 1e-4;
    /** Each partition has one that is current. */
    private static final int MOST_DEMANDS = 128;

    private final IdentityHashMap<Demand, Strandings> byDemand = new IdentityHashMap<>();
    private final Memo memo = new Memo();
    private final ResourceTypes types;
    private final FreeResources free;

    LeastStranded(ResourceTypes types) {
        this.types = types;
        free = new FreeResources(types);
    }

    static double costOfFullness(NodeView node) {
        return WEIGHT_OF_FULLNESS * node.used().dominantShareOf(node.capacity());
    }

    @Override
    public double cost(NodeView node, Resources shape, Demand demand) {
        double fullness = costOfFullness(node);
        if (!DeviceShape.hasDevices(node.capacity()) || free.of(node).devices() == 0) {
            return fullness;
        }
        Stranding stranding = strandings(demand).on(node.capacity());
        double before = stranding.of(free);
        free.take(shape);
        return fullness + (stranding.of(free) - before);
    }

    @Override
    public Optional<CostBounds> bounds(Demand demand) {
        return Optional.of(new StrandingBounds(strandings(demand), new FreeResources(types)));
    }

    private Strandings strandings(Demand demand) {
        Strandings known = byDemand.get(demand);
        if (known == null) {
            if (byDemand.size() == MOST_DEMANDS) {
                byDemand.clear();
            }
            known = new Strandings(demand, types, memo);
            byDemand.put(demand, known);
        }
        return known;
    }

    @Override
    public boolean readsDemand() {
        return true;
    }
}
