package dev.bobbin.ranker.stranding;

import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The {@link Stranding} of one demand on each size of node. Sizes that have the same devices and hold the same shapes share one. */
final class Strandings {
    /** Only the most frequent shapes count, which bounds the cost of a cost. */
    private static final int MOST_SHAPES = 48;

    private record Key(List<DeviceShape> shapes, Resources devices) {}

    private final Map<Resources, Stranding> byCapacity = new HashMap<>();
    private final Map<Key, Stranding> distinct = new HashMap<>();
    private final Demand demand;
    private final ResourceTypes types;
    private final Memo memo;

    Strandings(Demand demand, ResourceTypes types, Memo memo) {
        this.demand = demand;
        this.types = types;
        this.memo = memo;
    }

    Stranding on(Resources capacity) {
        Stranding known = byCapacity.get(capacity);
        return known != null ? known : byCapacity.computeIfAbsent(capacity, this::create);
    }

    private Stranding create(Resources capacity) {
        List<DeviceShape> shapes = demand.entries().stream()
                .filter(entry -> entry.frequency() > 0
                        && DeviceShape.hasDevices(entry.shape())
                        && entry.shape().fitsIn(capacity))
                .limit(MOST_SHAPES)
                .map(entry -> DeviceShape.of(entry, types.gpus()))
                .toList();
        if (shapes.isEmpty()) {
            return new EqualParts(capacity, DeviceShape.devicesIn(types.gpus().wholeOnly(capacity)));
        }
        Resources devices = capacity.with(Resources.MEMORY, 0).with(Resources.VCORES, 0);
        return distinct.computeIfAbsent(
                new Key(shapes, devices),
                unused -> new KnownShapes(shapes, new FreeResources(types).of(devices), memo));
    }
}
