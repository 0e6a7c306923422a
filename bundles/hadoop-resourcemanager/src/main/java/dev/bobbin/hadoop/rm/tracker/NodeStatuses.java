package dev.bobbin.hadoop.rm.tracker;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.RunningContainer;
import dev.bobbin.cluster.report.LogStatus;
import dev.bobbin.cluster.report.Utilisation;
import dev.bobbin.hadoop.wire.GpuSharing;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.NoNewContainers;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.kernel.protocol.Completion;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceUtilizationProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeStatusProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.LogAggregationReportProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NMContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerRequestProto;

/** Reads what a node says of its health, its containers, its utilisation and its uploads. */
final class NodeStatuses {
    private static final int LONGEST_TEXT = 65_536;

    private NodeStatuses() {}

    static NodeStatus of(RegisterNodeManagerRequestProto request) {
        List<ContainerId> running = new ArrayList<>();
        List<Completion> completed = new ArrayList<>();
        for (NMContainerStatusProto container : request.getContainerStatusesList()) {
            ContainerId id = Ids.of(container.getContainerId());
            if (container.getContainerState() == ContainerStateProto.C_COMPLETE) {
                completed.add(new Completion(
                        id,
                        container.getContainerExitStatus(),
                        container.hasDiagnostics() ? StringUtils.left(container.getDiagnostics(), LONGEST_TEXT) : ""));
            } else {
                running.add(id);
            }
        }
        return status(
                request.getNodeStatus(),
                running,
                completed,
                hardware(request),
                request.getLogAggregationReportsForAppsList());
    }

    /** The running containers, as their tokens describe them. */
    static List<RunningContainer> survivors(RegisterNodeManagerRequestProto request, ResourceCodec resources) {
        return request.getContainerStatusesList().stream()
                .filter(container -> container.getContainerState() != ContainerStateProto.C_COMPLETE)
                .map(container -> new RunningContainer(
                        Ids.of(container.getContainerId()),
                        resources.of(container.getResource()),
                        container.getPriority().getPriority(),
                        container.getAllocationRequestId(),
                        container.getNodeLabelExpression().isEmpty(),
                        container.getAllocationTagsList().stream()
                                .filter(tag -> !GpuSharing.isReserved(tag))
                                .collect(Collectors.toUnmodifiableSet()),
                        container.getCreationTime(),
                        GpuSharing.slotIn(container.getAllocationTagsList())))
                .toList();
    }

    /** The machine's memory and processors, which a node gives only when it registers. */
    static Resources hardware(RegisterNodeManagerRequestProto request) {
        return Resources.of(
                request.getPhysicalResource().getMemory(),
                request.getPhysicalResource().getVirtualCores());
    }

    static NodeStatus of(NodeHeartbeatRequestProto request, Resources hardware) {
        NodeStatusProto status = request.getNodeStatus();
        List<ContainerId> running = new ArrayList<>(status.getContainersStatusesCount());
        List<Completion> completed = new ArrayList<>();
        for (ContainerStatusProto container : status.getContainersStatusesList()) {
            ContainerId id = Ids.of(container.getContainerId());
            if (container.getState() == ContainerStateProto.C_COMPLETE) {
                completed.add(new Completion(
                        id,
                        container.getExitStatus(),
                        container.hasDiagnostics() ? StringUtils.left(container.getDiagnostics(), LONGEST_TEXT) : ""));
            } else {
                running.add(id);
            }
        }
        return status(status, running, completed, hardware, request.getLogAggregationReportsForAppsList());
    }

    private static NodeStatus status(
            NodeStatusProto status,
            List<ContainerId> running,
            List<Completion> completed,
            Resources hardware,
            List<LogAggregationReportProto> uploads) {
        // Older nodes register without a word on their health.
        boolean healthy =
                !status.hasNodeHealthStatus() || status.getNodeHealthStatus().getIsNodeHealthy();
        return new NodeStatus(
                healthy,
                !NoNewContainers.isAnnounced(status.getNodeUtilization()),
                StringUtils.left(status.getNodeHealthStatus().getHealthReport(), LONGEST_TEXT),
                running,
                completed,
                new Utilisation(load(status.getNodeUtilization()), load(status.getContainersUtilization()), hardware),
                uploads.stream().map(NodeStatuses::upload).toList());
    }

    private static Utilisation.Load load(ResourceUtilizationProto load) {
        return new Utilisation.Load(load.getPmem(), load.getVmem(), load.getCpu());
    }

    private static NodeStatus.Upload upload(LogAggregationReportProto report) {
        return new NodeStatus.Upload(
                Ids.of(report.getApplicationId()),
                LogStatus.valueOf(report.getLogAggregationStatus().name().substring("LOG_".length())));
    }
}
