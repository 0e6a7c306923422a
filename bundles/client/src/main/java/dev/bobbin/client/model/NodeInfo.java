package dev.bobbin.client.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node.
 *
 * @param httpAddress where it serves its logs, as {@code host:port}
 * @param partition empty for the default
 * @param gpuPools null from a ResourceManager of an earlier version
 */
public record NodeInfo(
        String id,
        String state,
        String httpAddress,
        String rack,
        String partition,
        Map<String, String> attributes,
        int containers,
        Map<String, Long> used,
        Map<String, Long> capacity,
        String healthReport,
        long lastHeardAt,
        String version,
        @Nullable List<GpuPool> gpuPools) {
    /**
     * Usable GPUs that are alike. What is not known is empty or zero.
     *
     * @param linkGroup the same for GPUs of the node that are all linked to each other
     * @param free how many no container has, wholly or in part; zero unless the node is in service
     */
    public record GpuPool(String model, long memoryMb, String linkGroup, String numaNodes, int count, int free) {}
}
