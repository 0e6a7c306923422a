package dev.bobbin.hadoop.rm.calls;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.Utilisation;
import dev.bobbin.hadoop.wire.Attributes;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeReportProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PriorityProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceRequestProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceUtilizationProto;

/** Converts the messages that more than one protocol carries. */
public record Messages(ResourceCodec resources) {
    public static PriorityProto priority(int priority) {
        return PriorityProto.newBuilder().setPriority(priority).build();
    }

    /** An absent label defers to the application or the queue, whereas an empty one names the default partition. */
    public static Optional<String> partition(boolean isPresent, String label) {
        return isPresent ? Optional.of(label.strip()) : Optional.empty();
    }

    /** Reads an ask. Its execution type is ignored: every container is guaranteed. */
    public AskRow ask(ResourceRequestProto request) throws InvalidResourceRequestException {
        return new AskRow(
                request.getPriority().getPriority(),
                request.getAllocationRequestId(),
                request.getResourceName(),
                size(request.getCapability()),
                request.getNumContainers(),
                request.getRelaxLocality(),
                partition(request.hasNodeLabelExpression(), request.getNodeLabelExpression()),
                Set.of());
    }

    public Resources size(ResourceProto size) throws InvalidResourceRequestException {
        List<String> unknown = resources.unknownTypes(size);
        if (!unknown.isEmpty()) {
            throw new InvalidResourceRequestException("The cluster has no resource type " + String.join(" or ", unknown)
                    + ". Declare it in the ResourceManager's resource-types.xml, or do not ask for it.");
        }
        try {
            return resources.of(size);
        } catch (IllegalArgumentException e) {
            throw new InvalidResourceRequestException("Invalid container size: " + e.getMessage());
        }
    }

    public NodeReportProto node(NodeReport node) {
        NodeSpec spec = node.spec();
        NodeReportProto.Builder proto = NodeReportProto.newBuilder()
                .setNodeId(Ids.proto(spec.id()))
                .setHttpAddress(spec.httpAddress())
                .setRackName(spec.rack())
                .setUsed(resources.proto(node.used()))
                .setCapability(resources.proto(spec.capacity()))
                .setNumContainers(node.containers())
                .setNodeState(state(node))
                .setHealthReport(node.healthReport())
                .setLastHealthReportTime(node.lastHeardAt())
                .setNodeUtilization(load(node.utilisation().machine()))
                .addAllNodeAttributes(Attributes.protos(spec.attributes()))
                .setContainersUtilization(load(node.utilisation().containers()));
        if (!spec.partition().isEmpty()) {
            proto.addNodeLabels(spec.partition());
        }
        return proto.build();
    }

    private static ResourceUtilizationProto load(Utilisation.Load load) {
        return ResourceUtilizationProto.newBuilder()
                .setPmem(load.physicalMemory())
                .setVmem(load.virtualMemory())
                .setCpu(load.cpu())
                .build();
    }

    public static NodeStateProto state(NodeReport node) {
        return switch (node.state()) {
            case RUNNING -> NodeStateProto.NS_RUNNING;
            case UNHEALTHY -> NodeStateProto.NS_UNHEALTHY;
            case DECOMMISSIONING -> NodeStateProto.NS_DECOMMISSIONING;
            case DECOMMISSIONED -> NodeStateProto.NS_DECOMMISSIONED;
            case LOST -> NodeStateProto.NS_LOST;
            case SHUTDOWN -> NodeStateProto.NS_SHUTDOWN;
        };
    }
}
