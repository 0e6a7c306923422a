package dev.bobbin.ranker.stranding;

import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Costs a container by how many more of a node's devices it puts out of reach of the shapes that have been asking for devices,
 * averaged by how often each has. Between equals, and so wherever there are no devices, the emptiest node wins.
 */
final class LeastStranded implements Ranker {
    /** Only the most frequent shapes count, which bounds the cost of a cost. */
    private static final int MOST_SHAPES = 48;

    /** Less than a thousandth of a GPU. */
    private static final double WEIGHT_OF_FULLNESS = 1e-4;

    /** The shapes of a demand that a size of node could hold. */
    private final Map<Resources, List<DeviceShape>> shapesByCapacity = new HashMap<>();

    private final GpuUnits gpus;
    private final int gpuType;
    private final int milliType;
    private Demand known = Demand.NONE;

    LeastStranded(ResourceTypes types) {
        gpus = types.gpus();
        gpuType = types.indexOf(ResourceType.GPU).orElse(-1);
        milliType = types.indexOf(ResourceType.GPU_MILLI).orElse(-1);
    }

    @Override
    public double cost(NodeView node, Resources shape, Demand demand) {
        Resources capacity = node.capacity();
        double fullness = WEIGHT_OF_FULLNESS * node.used().dominantShareOf(capacity);
        if (!DeviceShape.hasDevices(capacity)) {
            return fullness;
        }
        FreeResources free = new FreeResources(node, gpuType, milliType);
        if (free.devices() == 0) {
            return fullness;
        }
        List<DeviceShape> shapes = shapes(demand, capacity);
        double before = stranded(free, shapes, capacity);
        free.take(shape, gpus.fraction(shape));
        return fullness + (stranded(free, shapes, capacity) - before);
    }

    private List<DeviceShape> shapes(Demand demand, Resources capacity) {
        if (!demand.equals(known)) {
            shapesByCapacity.clear();
        }
        known = demand;
        return shapesByCapacity.computeIfAbsent(
                capacity,
                unused -> demand.entries().stream()
                        .filter(entry -> DeviceShape.hasDevices(entry.shape())
                                && entry.shape().fitsIn(capacity))
                        .limit(MOST_SHAPES)
                        .map(entry -> DeviceShape.of(entry, gpus))
                        .toList());
    }

    /** For want of any known shape, each device is taken to need its equal part of the node's memory and vcores. */
    private double stranded(FreeResources free, List<DeviceShape> shapes, Resources capacity) {
        double usable = 0;
        double weights = 0;
        for (DeviceShape wanted : shapes) {
            usable += wanted.frequency() * free.usableBy(wanted);
            weights += wanted.frequency();
        }
        double expected = weights > 0
                ? usable / weights
                : free.shareOf(capacity) * DeviceShape.devicesIn(gpus.wholeOnly(capacity));
        return Math.max(0, free.devices() - expected);
    }

    @Override
    public boolean readsDemand() {
        return true;
    }
}
