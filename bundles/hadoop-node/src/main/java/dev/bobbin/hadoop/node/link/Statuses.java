package dev.bobbin.hadoop.node.link;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.hadoop.wire.DeviceTags;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.NoNewContainers;
import dev.bobbin.node.port.ContainerStatus;
import dev.bobbin.node.port.DeviceLayout;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.HeartbeatResponse;
import dev.bobbin.node.port.Signal;
import dev.bobbin.node.port.StatusReport;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerSubStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ExecutionTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LogAggregationStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceUtilizationProto;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.ContainerTokenIdentifierProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeHealthStatusProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeStatusProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.LogAggregationReportProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NMContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SignalContainerRequestProto;
import org.jspecify.annotations.Nullable;

/** Puts a node's reports into Hadoop's messages, and reads the signals that come back. */
final class Statuses {
    private static final Exit RUNNING = new Exit(ExitStatus.NONE, "");

    private Statuses() {}

    static ContainerStatusProto status(ContainerStatus report) {
        Exit exit = Objects.requireNonNullElse(report.exit(), RUNNING);
        return ContainerStatusProto.newBuilder()
                .setContainerId(Ids.proto(report.id()))
                .setState(state(report))
                .setContainerSubState(
                        report.exit() == null ? ContainerSubStateProto.CSS_RUNNING : ContainerSubStateProto.CSS_DONE)
                .setExitStatus(exit.status())
                .setDiagnostics(exit.diagnostics())
                .setCapability(Launches.grant(report.token()).getResource())
                .setExecutionType(ExecutionTypeProto.GUARANTEED)
                .build();
    }

    /** All that a ResourceManager needs to rebuild the allocation. */
    static NMContainerStatusProto forRegistration(ContainerStatus report, DeviceLayout devices) {
        ContainerTokenIdentifierProto grant = Launches.grant(report.token());
        Exit exit = Objects.requireNonNullElse(report.exit(), RUNNING);
        return NMContainerStatusProto.newBuilder()
                .setContainerId(grant.getContainerId())
                .setContainerState(state(report))
                .setContainerExitStatus(exit.status())
                .setDiagnostics(exit.diagnostics())
                .setResource(grant.getResource())
                .setPriority(grant.getPriority())
                .setCreationTime(grant.getCreationTime())
                .setNodeLabelExpression(grant.getNodeLabelExpression())
                .setVersion(grant.getVersion())
                .setExecutionType(grant.getExecutionType())
                .setAllocationRequestId(grant.getAllocationRequestId())
                .addAllAllocationTags(grant.getAllocationTagsList())
                .addAllAllocationTags(tagsOf(devices.holders().get(Ids.of(grant.getContainerId()))))
                .build();
    }

    private static List<String> tagsOf(DeviceLayout.@Nullable Holder holder) {
        return holder == null
                ? List.of()
                : List.of(DeviceTags.ofPools(holder.gpuPools()), DeviceTags.ofFailed(holder.failedTypes()));
    }

    private static ContainerStateProto state(ContainerStatus report) {
        return report.exit() == null ? ContainerStateProto.C_RUNNING : ContainerStateProto.C_COMPLETE;
    }

    static NodeStatusProto status(NodeId node, int responseId, StatusReport report) {
        ResourceUtilizationProto machine = load(report.utilisation().machine());
        return NodeStatusProto.newBuilder()
                .setNodeId(Ids.proto(node))
                .setResponseId(responseId)
                .setNodeUtilization(report.takesContainers() ? machine : NoNewContainers.announce(machine))
                .setContainersUtilization(load(report.utilisation().containers()))
                .addAllContainersStatuses(
                        report.containers().stream().map(Statuses::status).toList())
                .addAllKeepAliveApplications(report.uploads().stream()
                        .filter(upload -> upload.failure() != null && !upload.isLast())
                        .map(upload -> Ids.proto(upload.application()))
                        .toList())
                .setNodeHealthStatus(NodeHealthStatusProto.newBuilder()
                        .setIsNodeHealthy(report.health().healthy())
                        .setHealthReport(report.health().report())
                        .setLastHealthReportTime(report.health().checked().toEpochMilli()))
                .build();
    }

    private static ResourceUtilizationProto load(StatusReport.Load load) {
        return ResourceUtilizationProto.newBuilder()
                .setPmem((int) Math.min(load.physicalMemory(), Integer.MAX_VALUE))
                .setVmem((int) Math.min(load.virtualMemory(), Integer.MAX_VALUE))
                .setCpu(load.cpu())
                .build();
    }

    static List<LogAggregationReportProto> uploads(StatusReport report) {
        return report.uploads().stream()
                .map(upload -> LogAggregationReportProto.newBuilder()
                        .setApplicationId(Ids.proto(upload.application()))
                        .setLogAggregationStatus(progress(upload))
                        .setDiagnostics(Objects.requireNonNullElse(upload.failure(), ""))
                        .build())
                .toList();
    }

    private static LogAggregationStatusProto progress(StatusReport.Upload upload) {
        if (upload.failure() == null) {
            return upload.isLast() ? LogAggregationStatusProto.LOG_SUCCEEDED : LogAggregationStatusProto.LOG_RUNNING;
        }
        return upload.isLast()
                ? LogAggregationStatusProto.LOG_FAILED
                : LogAggregationStatusProto.LOG_RUNNING_WITH_FAILURE;
    }

    static HeartbeatResponse.Signalling signal(SignalContainerRequestProto request) {
        return new HeartbeatResponse.Signalling(
                Ids.of(request.getContainerId()),
                switch (request.getCommand()) {
                    case OUTPUT_THREAD_DUMP -> Signal.QUIT;
                    case GRACEFUL_SHUTDOWN -> Signal.TERM;
                    case FORCEFUL_SHUTDOWN -> Signal.KILL;
                });
    }
}
