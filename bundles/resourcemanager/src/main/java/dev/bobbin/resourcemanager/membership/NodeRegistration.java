package dev.bobbin.resourcemanager.membership;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.RunningContainer;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a node says when it registers.
 *
 * @param unknownTypes the resource types that it offers besides {@code capacity}, which the cluster has not declared
 * @param applications those whose files it still holds
 * @param survivors its running containers
 */
public record NodeRegistration(
        NodeId node,
        int httpPort,
        String version,
        Resources capacity,
        List<String> unknownTypes,
        boolean sharesGpus,
        Optional<List<GpuPool>> gpuPools,
        NodeLabelReport labels,
        NodeStatus status,
        Set<ApplicationId> applications,
        List<RunningContainer> survivors) {}
