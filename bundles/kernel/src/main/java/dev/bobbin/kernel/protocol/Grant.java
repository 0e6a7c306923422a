package dev.bobbin.kernel.protocol;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * A container as its application sees it: all that goes into its token.
 *
 * @param nodeHttpAddress {@code host:port}
 * @param priority that of the ask, like {@code requestId} and {@code tags}
 * @param partition that of its node
 * @param isUnlabelled whether it was asked for in the default partition
 * @param grantedAt epoch milliseconds
 * @param gpuSlot for a fraction of a GPU, a number that all who share the device have in common. It is never used again
 * @param gpuChoice absent unless it has GPUs on a node that tells of its pools
 */
public record Grant(
        ContainerId id,
        NodeId node,
        String nodeHttpAddress,
        Resources size,
        int priority,
        long requestId,
        String partition,
        boolean isUnlabelled,
        Set<String> tags,
        boolean isMaster,
        long grantedAt,
        OptionalLong gpuSlot,
        Optional<GpuChoice> gpuChoice) {
    public Grant with(Optional<GpuChoice> otherChoice) {
        return new Grant(
                id,
                node,
                nodeHttpAddress,
                size,
                priority,
                requestId,
                partition,
                isUnlabelled,
                tags,
                isMaster,
                grantedAt,
                gpuSlot,
                otherChoice);
    }
}
