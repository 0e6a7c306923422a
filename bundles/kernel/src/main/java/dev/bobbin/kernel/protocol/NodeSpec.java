package dev.bobbin.kernel.protocol;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.Resources;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A node as it registers.
 *
 * @param rack starts with a slash
 * @param partition empty for the default. In a report, the one that it is in
 * @param version that of the NodeManager
 * @param attributes by their full names, such as {@code nm.yarn.io/os}
 * @param sharesGpus whether it can bind containers to a {@link Grant#gpuSlot}
 * @param gpuPools present if it follows a {@link Grant#gpuChoice}
 */
public record NodeSpec(
        NodeId id,
        int httpPort,
        String rack,
        String partition,
        Resources capacity,
        String version,
        Map<String, String> attributes,
        boolean sharesGpus,
        Optional<List<GpuPool>> gpuPools) {
    public NodeSpec {
        attributes = Map.copyOf(attributes);
    }

    /** A node that does not tell its GPUs apart. */
    public NodeSpec(
            NodeId id,
            int httpPort,
            String rack,
            String partition,
            Resources capacity,
            String version,
            Map<String, String> attributes,
            boolean sharesGpus) {
        this(id, httpPort, rack, partition, capacity, version, attributes, sharesGpus, Optional.empty());
    }

    /** A node without attributes, which hands out whole devices only. */
    public NodeSpec(NodeId id, int httpPort, String rack, String partition, Resources capacity, String version) {
        this(id, httpPort, rack, partition, capacity, version, Map.of(), false);
    }

    public NodeSpec labelled(String otherPartition, Map<String, String> otherAttributes) {
        return new NodeSpec(
                id, httpPort, rack, otherPartition, capacity, version, otherAttributes, sharesGpus, gpuPools);
    }

    public String httpAddress() {
        return id.host() + ":" + httpPort;
    }

    public NodeSpec withCapacity(Resources otherCapacity) {
        return new NodeSpec(id, httpPort, rack, partition, otherCapacity, version, attributes, sharesGpus, gpuPools);
    }

    public NodeSpec withGpuPools(Optional<List<GpuPool>> otherPools) {
        return new NodeSpec(id, httpPort, rack, partition, capacity, version, attributes, sharesGpus, otherPools);
    }
}
