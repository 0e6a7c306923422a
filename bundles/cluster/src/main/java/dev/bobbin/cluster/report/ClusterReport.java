package dev.bobbin.cluster.report;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.Usage;
import java.util.Map;
import java.util.Set;

/**
 * The cluster in figures, over all partitions.
 *
 * @param startedAt also the first part of the application ids that this kernel issues
 * @param maximumAllocation the largest container that may be asked for now
 * @param utilised the part of the total that stands for what the usable nodes have measured to be in use
 * @param grantsPerSecond the containers granted in the last whole second
 * @param applications how many are in each state; those that ended count even when they are forgotten
 * @param nodes how many are in each state
 * @param avoidedNodes how many are avoided for their failed launches, by all or by some users
 */
public record ClusterReport(
        long startedAt,
        ResourceTypes resourceTypes,
        Resources maximumAllocation,
        Set<String> partitions,
        Resources total,
        Usage usage,
        Resources utilised,
        int grantsPerSecond,
        Map<ApplicationReport.State, Integer> applications,
        Map<NodeReport.State, Integer> nodes,
        int avoidedNodes) {}
