package dev.bobbin.simulator.workload;

import dev.bobbin.api.resource.ResourceType;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/**
 * A node.
 *
 * @param partition empty for the default
 * @param capacity by the name of each resource type
 * @param gpuModel empty if it is unknown
 */
public record WorkloadNode(String name, String rack, String partition, Map<String, Long> capacity, String gpuModel) {
    /** For files that name none. */
    public static final String DEFAULT_RACK = "/default-rack";

    WorkloadNode withVcores(LongUnaryOperator change) {
        Map<String, Long> changed = new HashMap<>(capacity);
        changed.put(ResourceType.VCORES, change.applyAsLong(capacity.getOrDefault(ResourceType.VCORES, 0L)));
        return new WorkloadNode(name, rack, partition, changed, gpuModel);
    }
}
