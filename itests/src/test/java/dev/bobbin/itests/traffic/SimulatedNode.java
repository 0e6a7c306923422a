package dev.bobbin.itests.traffic;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PriorityProto;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.ContainerTokenIdentifierProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.MasterKeyProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeActionProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeHealthStatusProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeStatusProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NMContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerResponseProto;

/** A node of 256 GB and 128 vcores, of which every other has 8 GPUs. It makes and reads messages, and throws {@link Violation}. Thread-safe. */
final class SimulatedNode {
    private static final NodeHealthStatusProto HEALTHY = NodeHealthStatusProto.newBuilder()
            .setIsNodeHealthy(true)
            .setHealthReport("")
            .setLastHealthReportTime(1)
            .build();

    private final Plan plan;
    private final NodeIdProto id;
    private final Size capacity;
    private final List<SimulatedContainer> running = new ArrayList<>();

    /** Those whose end a next ResourceManager would have to hear of. */
    private final List<SimulatedContainer> ended = new ArrayList<>();

    private Size used = Size.NONE;
    private MasterKeyProto containerKey;
    private MasterKeyProto nodeKey;
    private int responseId;
    private long manager;
    private long formerManager;
    private boolean isRegistered;
    private long intervalMillis = 1000;

    SimulatedNode(Plan plan, int index) {
        this.plan = plan;
        // Addresses on loopback, so that nothing is looked up.
        id = NodeIdProto.newBuilder()
                .setHost("127." + (1 + (index >> 16)) + "." + (index >> 8 & 255) + "." + (index & 255))
                .setPort(8041)
                .build();
        capacity = new Size(262_144, 128, index % 2 == 0 ? 8 : 0);
    }

    NodeIdProto id() {
        return id;
    }

    synchronized boolean isRegistered() {
        return isRegistered;
    }

    synchronized Duration interval() {
        return plan.heartbeat().isZero() ? Duration.ofMillis(intervalMillis) : plan.heartbeat();
    }

    /** False for a grant of a ResourceManager that the node has left, which a real one refuses too. */
    synchronized boolean start(SimulatedContainer container, ContainerProto grant) throws IOException {
        if (formerManager != 0
                && ContainerTokenIdentifierProto.parseFrom(
                                        grant.getContainerToken().getIdentifier())
                                .getRmIdentifier()
                        == formerManager) {
            return false;
        }
        used = used.plus(container.size, 1);
        if (!used.fitsIn(capacity)) {
            throw new Violation(id.getHost() + " is overfilled, with " + used);
        }
        if (plan.has(Plan.Trait.APART) && running.stream().anyMatch(other -> other.attempt == container.attempt)) {
            throw new Violation(id.getHost() + " has two containers that were to be apart");
        }
        running.add(container);
        return true;
    }

    synchronized RegisterNodeManagerRequestProto registration() {
        formerManager = manager;
        RegisterNodeManagerRequestProto.Builder request = RegisterNodeManagerRequestProto.newBuilder()
                .setNodeId(id)
                .setHttpPort(8042)
                .setNmVersion("3.5.0")
                .setResource(capacity.toProto());
        Set<ApplicationIdProto> applications = new HashSet<>();
        Stream.concat(running.stream(), ended.stream()).forEach(container -> {
            applications.add(container.attempt.getApplicationId());
            request.addContainerStatuses(NMContainerStatusProto.newBuilder()
                    .setContainerId(container.fullId())
                    .setContainerState(container.state())
                    .setResource(container.size.toProto())
                    .setPriority(PriorityProto.newBuilder().setPriority(container.priority))
                    .setContainerExitStatus(0)
                    .setDiagnostics("")
                    .setNodeLabelExpression("")
                    .setCreationTime(System.currentTimeMillis()));
        });
        return request.addAllRunningApplications(applications).build();
    }

    synchronized void accept(RegisterNodeManagerResponseProto welcome) {
        if (welcome.getNodeAction() != NodeActionProto.NORMAL) {
            throw new Violation(id.getHost() + " is turned away: " + welcome.getDiagnosticsMessage());
        }
        containerKey = welcome.getContainerTokenMasterKey();
        nodeKey = welcome.getNmTokenMasterKey();
        manager = welcome.getRmIdentifier();
        responseId = 0;
        isRegistered = true;
    }

    /** Ends the containers whose time has come. Like a real node's, it names the running ones too. */
    synchronized NodeHeartbeatRequestProto heartbeat(long now) {
        NodeStatusProto.Builder status = NodeStatusProto.newBuilder()
                .setNodeId(id)
                .setResponseId(responseId)
                .setNodeHealthStatus(HEALTHY);
        for (SimulatedContainer container : running) {
            if (now - container.end >= 0) {
                container.hasEnded = true;
                used = used.plus(container.size, -1);
                if (plan.has(Plan.Trait.RECOVERING)) {
                    ended.add(container);
                }
            }
            status.addContainersStatuses(ContainerStatusProto.newBuilder()
                    .setContainerId(container.fullId())
                    .setState(container.state())
                    .setExitStatus(0)
                    .setDiagnostics(""));
        }
        running.removeIf(container -> container.hasEnded);
        return NodeHeartbeatRequestProto.newBuilder()
                .setNodeStatus(status)
                .setLastKnownContainerTokenMasterKey(containerKey)
                .setLastKnownNmTokenMasterKey(nodeKey)
                .build();
    }

    synchronized void accept(NodeHeartbeatResponseProto answer) {
        if (answer.getNodeAction() == NodeActionProto.RESYNC && plan.has(Plan.Trait.RECOVERING)) {
            isRegistered = false;
            return;
        }
        if (answer.getNodeAction() != NodeActionProto.NORMAL) {
            throw new Violation(
                    id.getHost() + " is told to " + answer.getNodeAction() + ": " + answer.getDiagnosticsMessage());
        }
        responseId = answer.getResponseId();
        intervalMillis = answer.getNextHeartBeatInterval() > 0 ? answer.getNextHeartBeatInterval() : intervalMillis;
        for (ContainerIdProto doomed : answer.getContainersToCleanupList()) {
            running.stream().filter(container -> container.is(doomed)).findAny().ifPresent(container -> {
                throw new Violation(id.getHost() + " is told to kill " + container);
            });
        }
        if (!ended.isEmpty()) {
            answer.getContainersToBeRemovedFromNmList()
                    .forEach(known -> ended.removeIf(container -> container.is(known)));
            answer.getApplicationsToCleanupList().forEach(over -> ended.removeIf(container -> container.isOf(over)));
        }
    }
}
