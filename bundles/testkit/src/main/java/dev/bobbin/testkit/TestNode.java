package dev.bobbin.testkit;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.NodeOrders;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.RunningContainer;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A scripted NodeManager. It obeys the kernel's orders, and otherwise does only what the test says. */
public final class TestNode {
    private final Supplier<Cluster> kernel;
    private final NodeSpec spec;
    private final Map<ContainerId, Grant> running = new LinkedHashMap<>();
    private final Map<ContainerId, Completion> completed = new LinkedHashMap<>();
    private boolean isHealthy = true;

    TestNode(Supplier<Cluster> kernel, NodeSpec spec) {
        this.kernel = kernel;
        this.spec = spec;
    }

    public NodeSpec spec() {
        return spec;
    }

    public String host() {
        return spec.id().host();
    }

    public Set<ContainerId> running() {
        return Set.copyOf(running.keySet());
    }

    /** Registers with the containers that it has. */
    public void register() {
        Set<ApplicationId> applications =
                running.keySet().stream().map(ContainerId::application).collect(Collectors.toSet());
        List<RunningContainer> containers =
                running.values().stream().map(TestNode::asRunning).toList();
        kernel.get().nodes().register(spec, status(), applications, containers);
    }

    private static RunningContainer asRunning(Grant grant) {
        return new RunningContainer(
                grant.id(),
                grant.size(),
                grant.priority(),
                grant.requestId(),
                grant.isUnlabelled(),
                grant.tags(),
                grant.grantedAt(),
                grant.gpuSlot(),
                grant.gpuChoice(),
                Resources.NONE);
    }

    /** Forgets every container and registers again. */
    public void restart() {
        running.clear();
        completed.clear();
        register();
    }

    /** Starts a container, and reports it. */
    public void start(Grant container) {
        running.put(container.id(), container);
        heartbeat();
    }

    /** Ends a container, started or not, and reports it. */
    public void exit(ContainerId container, int exitStatus) {
        running.remove(container);
        completed.put(container, new Completion(container, exitStatus, ""));
        heartbeat();
    }

    public void reportHealth(boolean healthy) {
        isHealthy = healthy;
        heartbeat();
    }

    /** Reports, and carries out the orders; empty if the kernel does not know the node. */
    public Optional<NodeOrders> heartbeat() {
        Optional<NodeOrders> answer = kernel.get().nodes().heartbeat(spec.id(), status());
        answer.ifPresent(orders -> {
            orders.forget().forEach(completed::remove);
            for (ContainerId container : orders.kill()) {
                if (running.remove(container) != null) {
                    completed.put(container, new Completion(container, ExitStatus.STOPPED_BY_RESOURCE_MANAGER, ""));
                }
            }
        });
        return answer;
    }

    private NodeStatus status() {
        return new NodeStatus(
                isHealthy,
                isHealthy ? "" : "scripted fault",
                List.copyOf(running.keySet()),
                List.copyOf(completed.values()));
    }
}
