package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** What a node holds, or would hold. */
public record Load(Resources used, TakenGpus gpus) {
    public static final Load NONE = new Load(Resources.NONE, TakenGpus.NONE);

    /** The load of some containers of one node. */
    public static Load of(Stream<Container> containers, Node node) {
        RunningTotal used = new RunningTotal();
        TakenGpus gpus = TakenGpus.NONE;
        for (Iterator<Container> next = containers.iterator(); next.hasNext(); ) {
            Container container = next.next();
            used.add(container.shape(), 1);
            gpus = gpus.plus(GpuBooking.of(container.grant()), container.shape(), node, 1);
        }
        return new Load(used.read(), gpus);
    }

    /** The thousandths in use on each GPU that holds fractions. */
    public List<Integer> sharedGpus() {
        return gpus.shared();
    }

    /** The node's pools, each with the count that is free. */
    public List<GpuPool> freeGpus(Node node) {
        return node.hasGpuPools() ? freeGpus(GpuNeeds.NONE, node).pools() : List.of();
    }

    public FreeGpus freeGpus(GpuNeeds needs, Node node) {
        return new FreeGpus(gpus, node, needs);
    }

    /** With one more container. */
    public Load plus(Footprint footprint, Node node) {
        Resources shape = footprint.shape();
        return new Load(used.plus(shape), node.gpus().thousandths(shape) == 0 ? gpus : gpus.plus(footprint, node));
    }

    /**
     * What counts as taken of a node when a container is to be added. That includes the GPUs that it cannot use. Fractions never
     * span GPUs, so of the thousandths that are left on shared ones a fraction sees only the largest gap, and a whole GPU none.
     */
    public Resources against(Footprint footprint, Node node) {
        GpuUnits units = node.gpus();
        if (units.thousandths(footprint.shape()) == 0) {
            return used;
        }
        GpuNeeds needs = footprint.needs();
        boolean isFraction = units.fraction(footprint.shape()) > 0;
        long present = units.devices(node.capacity());
        if (isFraction && !node.spec().sharesGpus()) {
            return units.withDevices(used, present);
        }
        long taken = node.hasGpuPools() || !needs.isNone()
                ? present - freeGpus(needs, node).most()
                : units.devices(used) + sharedGpus().size();
        int gap = isFraction && taken == present ? gpus.largestGap(needs, node) : 0;
        return units.with(used, taken, taken * GpuUnits.WHOLE - gap);
    }
}
