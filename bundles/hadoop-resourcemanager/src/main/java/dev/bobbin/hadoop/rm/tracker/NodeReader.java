package dev.bobbin.hadoop.rm.tracker;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.RunningContainer;
import dev.bobbin.cluster.report.LogStatus;
import dev.bobbin.cluster.report.Utilisation;
import dev.bobbin.hadoop.wire.Attributes;
import dev.bobbin.hadoop.wire.DeviceTags;
import dev.bobbin.hadoop.wire.GpuSharing;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.NoNewContainers;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.GpuChoice;
import dev.bobbin.resourcemanager.membership.NodeHeartbeat;
import dev.bobbin.resourcemanager.membership.NodeLabelReport;
import dev.bobbin.resourcemanager.membership.NodeRegistration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeLabelProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceUtilizationProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeStatusProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.LogAggregationReportProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NMContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeAttributesProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeLabelsProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerRequestProto;

/** Reads what a node says when it registers and in its heartbeats. */
final class NodeReader {
    private static final int LONGEST_TEXT = 65_536;

    private NodeReader() {}

    /** Throws an {@link IllegalArgumentException} for an amount that it cannot convert. */
    static NodeRegistration registration(RegisterNodeManagerRequestProto request, ResourceCodec resources) {
        return new NodeRegistration(
                Ids.of(request.getNodeId()),
                request.getHttpPort(),
                request.getNmVersion(),
                resources.of(request.getResource()),
                resources.unknownTypes(request.getResource()),
                GpuSharing.isAnnounced(request.getPhysicalResource()),
                DeviceTags.announced(request.getPhysicalResource()),
                labels(request.hasNodeLabels(), request.getNodeLabels(), true, request.getNodeAttributes()),
                status(request),
                request.getRunningApplicationsList().stream().map(Ids::of).collect(Collectors.toUnmodifiableSet()),
                survivors(request, resources));
    }

    static NodeHeartbeat heartbeat(NodeHeartbeatRequestProto request) {
        NodeStatusProto status = request.getNodeStatus();
        return new NodeHeartbeat(
                Ids.of(status.getNodeId()),
                status.getResponseId(),
                status(request),
                labels(
                        request.hasNodeLabels(),
                        request.getNodeLabels(),
                        request.hasNodeAttributes(),
                        request.getNodeAttributes()),
                status.getKeepAliveApplicationsCount() == 0
                        ? List.of()
                        : status.getKeepAliveApplicationsList().stream()
                                .map(Ids::of)
                                .toList());
    }

    private static NodeLabelReport labels(
            boolean hasLabels, NodeLabelsProto labels, boolean hasAttributes, NodeAttributesProto attributes) {
        return new NodeLabelReport(
                hasLabels
                        ? Optional.of(labels.getNodeLabelsList().stream()
                                .map(NodeLabelProto::getName)
                                .toList())
                        : Optional.empty(),
                hasAttributes ? Optional.of(Attributes.of(attributes.getNodeAttributesList())) : Optional.empty());
    }

    private static NodeStatus status(RegisterNodeManagerRequestProto request) {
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
        // A node tells of its machine only when it registers.
        ResourceProto machine = request.getPhysicalResource();
        Resources hardware = Resources.of(machine.getMemory(), machine.getVirtualCores());
        return status(
                request.getNodeStatus(), running, completed, hardware, request.getLogAggregationReportsForAppsList());
    }

    /** The running containers, as their tokens describe them. */
    private static List<RunningContainer> survivors(RegisterNodeManagerRequestProto request, ResourceCodec resources) {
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
                        GpuSharing.slotIn(container.getAllocationTagsList()),
                        gpuChoice(container.getAllocationTagsList()),
                        failedDevices(container.getAllocationTagsList(), resources)))
                .toList();
    }

    private static Optional<GpuChoice> gpuChoice(List<String> tags) {
        List<String> pools = new ArrayList<>(DeviceTags.poolsIn(tags));
        DeviceTags.failedIn(tags).stream().filter(ResourceType.GPU::equals).forEach(gpu -> pools.add(GpuChoice.FAILED));
        return pools.isEmpty()
                ? Optional.empty()
                : Optional.of(new GpuChoice(pools, tags.contains(DeviceTags.REQUIRED)));
    }

    private static Resources failedDevices(List<String> tags, ResourceCodec resources) {
        return DeviceTags.failedIn(tags).stream()
                .flatMap(type -> resources.types().indexOf(type).stream().boxed())
                .map(type -> Resources.NONE.with(type, 1))
                .reduce(Resources.NONE, Resources::plus);
    }

    private static NodeStatus status(NodeHeartbeatRequestProto request) {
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
        return status(status, running, completed, Resources.NONE, request.getLogAggregationReportsForAppsList());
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
                uploads.stream().map(NodeReader::upload).toList());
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
