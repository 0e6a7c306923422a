package dev.bobbin.cluster.protocol;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.Rejection;
import java.util.List;

/**
 * What a master hears in a heartbeat.
 *
 * @param inherited containers of earlier attempts, whose nodes have reported them since the master registered
 * @param completed includes the containers that the master released
 * @param headroom how much more the application could be granted now
 * @param changedNodes nodes that became usable or unusable
 * @param warned containers that will be preempted unless they end first; repeated until they do
 * @param priority the application's
 */
public record Allocation(
        List<Grant> granted,
        List<Grant> inherited,
        List<Completion> completed,
        Resources headroom,
        int clusterNodes,
        List<NodeReport> changedNodes,
        List<Grant> warned,
        List<Rejection> rejected,
        int priority) {}
