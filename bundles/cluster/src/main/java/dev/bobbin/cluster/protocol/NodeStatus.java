package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.LogStatus;
import dev.bobbin.cluster.report.Utilisation;
import dev.bobbin.kernel.protocol.Completion;
import java.util.List;

/**
 * What a node reports.
 *
 * @param takesContainers false while a node that is healthy for its running containers can start no more
 * @param running every container that it has accepted and not completed
 * @param completed may repeat a container until {@link NodeOrders#forget} names it
 * @param uploads the progress of log aggregation since its last report, oldest first
 */
public record NodeStatus(
        boolean healthy,
        boolean takesContainers,
        String healthReport,
        List<ContainerId> running,
        List<Completion> completed,
        Utilisation utilisation,
        List<Upload> uploads) {
    public static final NodeStatus IDLE = new NodeStatus(true, "", List.of(), List.of());

    /** How far the node has come with an application's logs. */
    public record Upload(ApplicationId application, LogStatus status) {}

    /** The report of a node that measures nothing and uploads nothing. */
    public NodeStatus(boolean healthy, String healthReport, List<ContainerId> running, List<Completion> completed) {
        this(healthy, true, healthReport, running, completed, Utilisation.NONE, List.of());
    }

    public NodeStatus with(String otherHealthReport, Resources hardware) {
        Utilisation measured = new Utilisation(utilisation.machine(), utilisation.containers(), hardware);
        return new NodeStatus(healthy, takesContainers, otherHealthReport, running, completed, measured, uploads);
    }
}
