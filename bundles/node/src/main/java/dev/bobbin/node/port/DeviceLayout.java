package dev.bobbin.node.port;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.GpuPool;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a node says of its devices besides their number.
 *
 * @param gpuPools present if a plugin counts its GPUs
 */
public record DeviceLayout(Optional<List<GpuPool>> gpuPools, Map<ContainerId, Holder> holders) {
    public static final DeviceLayout NONE = new DeviceLayout(Optional.empty(), Map.of());

    /**
     * What one container has.
     *
     * @param gpuPools the pool of each of its usable GPUs
     * @param failedTypes the resource type of each device that has failed under it, and that the node's capacity counts for its sake
     * @param isAsGranted whether its token says all that
     */
    public record Holder(List<String> gpuPools, List<String> failedTypes, boolean isAsGranted) {}

    /** Without what the ResourceManager knows from its own grants. */
    DeviceLayout news() {
        Map<ContainerId, Holder> unexpected = new HashMap<>(holders);
        unexpected.values().removeIf(Holder::isAsGranted);
        return new DeviceLayout(gpuPools, unexpected);
    }
}
