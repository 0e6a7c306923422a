package dev.bobbin.cluster.node;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.application.ApplicationLifecycle;
import dev.bobbin.cluster.application.ApplicationRecords;
import dev.bobbin.cluster.application.ClusterListeners;
import dev.bobbin.cluster.application.ContainerRecovery;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.NodeOrders;
import dev.bobbin.cluster.protocol.NodeProtocol;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.RunningContainer;
import dev.bobbin.cluster.recovery.KnownNode;
import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.scheduling.Kernel;
import dev.bobbin.kernel.time.Expiry;
import dev.bobbin.kernel.time.Timers;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Serves NodeManagers. */
public final class NodeTracker implements NodeProtocol {
    private static final Logger LOG = LoggerFactory.getLogger(NodeTracker.class);

    private final Kernel kernel;
    private final Supplier<ClusterSettings> settings;
    private final Ledger ledger;
    private final ApplicationRecords applications;
    private final NodeRecords nodes;
    private final ApplicationLifecycle lifecycle;
    private final ContainerReconciler reconciler;
    private final ContainerRecovery recovery;
    private final ClusterListeners listeners;

    private final Timers timers;
    private final RecoveryGate gate;
    private final HeartbeatPace pace;
    private final Expiry<NodeRecord> silentNodes;

    public NodeTracker(
            Kernel kernel,
            Supplier<ClusterSettings> settings,
            NodeRecords nodes,
            FailingNodes failingNodes,
            ApplicationRecords applications,
            ApplicationLifecycle lifecycle,
            ClusterListeners listeners) {
        this.kernel = kernel;
        this.settings = settings;
        this.nodes = nodes;
        this.applications = applications;
        this.lifecycle = lifecycle;
        this.listeners = listeners;
        this.ledger = kernel.ledger();
        this.timers = kernel.timers();
        this.reconciler = new ContainerReconciler(applications, lifecycle, failingNodes);
        this.recovery = new ContainerRecovery(ledger, applications, lifecycle);
        this.gate = new RecoveryGate(kernel, recovery);
        this.pace = new HeartbeatPace(timers, settings, node -> markLate(node, true));
        this.silentNodes = timers.expiry(settings.get().nodeExpiry(), node -> remove(node, NodeReport.State.LOST));
    }

    /** Expects the nodes of an earlier kernel back, for as long as a node may be silent. Resume the applications first. */
    public void resume(List<KnownNode> known, Recorder recorder) {
        nodes.resume(known, recorder);
        boolean mayHaveContainers = recovery.begin();
        nodes.awaitsUnknown = mayHaveContainers && known.isEmpty();
        if (mayHaveContainers && nodes.awaitsAny()) {
            // Of nodes that are unknown, nothing bounds what they hold.
            kernel.pause(nodes.awaitsUnknown);
            nodes.awaited().values().forEach(node -> gate.await(nodes.atItsLargest(node)));
            timers.at(timers.now() + settings.get().nodeWait(nodes.members()).toMillis(), this::resumeScheduling);
        }
        timers.at(timers.now() + settings.get().nodeExpiry().toMillis(), () -> {
            List.copyOf(nodes.awaited().keySet()).forEach(id -> remove(id, NodeReport.State.LOST));
            recovery.settleAll();
        });
    }

    private void resumeScheduling() {
        nodes.awaitsUnknown = false;
        if (kernel.isPaused() || ledger.isPartial()) {
            LOG.info("Scheduling resumes in full, with {} known nodes yet to report", nodes.awaitedCount());
            kernel.pause(false);
            gate.open();
        }
    }

    /** Takes the first report of a node that this kernel has not given up. */
    private void adopt(NodeRecord node, List<RunningContainer> survivors, List<Completion> completed) {
        for (RunningContainer survivor : survivors) {
            if (recovery.adopt(survivor, node.spec, node.usable)) {
                node.running.add(survivor.id());
            }
        }
        completed.forEach(
                completion -> recovery.adopt(node.spec.id(), completion).ifPresent(node::awaitAcknowledgement));
    }

    /** A node has registered, or has been given up. */
    private void settle(NodeId node) {
        recovery.settle(node);
        gate.settle(node);
        if (!nodes.awaitsAny()) {
            resumeScheduling();
        }
    }

    @Override
    public boolean register(
            NodeSpec spec, NodeStatus status, Set<ApplicationId> held, List<RunningContainer> survivors) {
        ResourceTypes types = ledger.types();
        Resources capacity = spec.capacity();
        Resources smallest =
                Resources.of(types.minimum().memory(), types.minimum().vcores());
        if (!smallest.fitsIn(capacity) || !capacity.equals(capacity.max(Resources.NONE))) {
            throw new KernelException(
                    Fault.INVALID_RESOURCE,
                    "The node " + spec.id() + " offers " + types.format(capacity)
                            + ", less than the minimum allocation of " + types.format(smallest) + ".");
        }
        LOG.info("Node {} registered in {} with {}", spec.id(), spec.rack(), types.format(capacity));
        NodeRecord node = nodes.find(spec.id()).orElse(null);
        boolean returns = node != null;
        Optional<KnownNode> known = node == null ? nodes.stopAwaiting(spec.id()) : Optional.of(nodes.known(node));
        if (node == null) {
            node = new NodeRecord(spec, silentNodes);
            returns = nodes.add(node);
        }
        node.size = known.filter(earlier -> KnownNodeSizes.isSameMachine(earlier.reported(), spec))
                .flatMap(KnownNode::size);
        node.failedDevices.clear();
        node.lostDevices = Resources.NONE;
        nodes.respecify(node, spec);
        warnOfUnknownLabel(spec);
        for (ApplicationId id : held) {
            applications.noteFiles(spec, id);
            if (!applications.isLive(id)) {
                node.finishedApplications.add(id);
            }
        }
        OptionalLong drainsUntil = known.map(KnownNode::drainsUntil).orElse(OptionalLong.empty());
        noteStatus(node, status, returns, drainsUntil.isPresent());
        if (!returns) {
            adopt(node, survivors, status.completed());
            drain(
                    node,
                    drainsUntil,
                    () -> Stream.concat(
                            held.stream(),
                            survivors.stream().map(survivor -> survivor.id().application())));
        }
        noteDevices(node, survivors);
        settle(spec.id());
        boolean isNews = !known.equals(Optional.of(nodes.known(node)));
        if (isNews) {
            nodes.changed(node);
        }
        apply(node, status);
        return isNews;
    }

    /** Sets when a member is decommissioned at the latest; empty to keep it. */
    void drain(NodeId id, OptionalLong deadline, boolean awaitsApplications) {
        nodes.find(id)
                .ifPresent(node ->
                        drain(node, deadline, () -> awaitsApplications ? applications.thatUsed(id) : Stream.empty()));
        nodes.stopAwaiting(id)
                .ifPresent(
                        node -> nodes.await(new KnownNode(node.reported(), node.departure(), deadline, node.size())));
    }

    private void drain(NodeRecord node, OptionalLong deadline, Supplier<Stream<ApplicationId>> awaited) {
        if (deadline.equals(node.drainsUntil)) {
            return;
        }
        LOG.info("Node {} is {}", node.spec.id(), deadline.isPresent() ? "being decommissioned" : "recommissioned");
        node.drainsUntil = deadline;
        node.awaitedApplications.clear();
        nodes.draining.remove(node);
        if (deadline.isPresent()) {
            nodes.draining.add(node);
            awaited.get().forEach(node.awaitedApplications::add);
        }
        if (node.usable != null) {
            ledger.markDraining(node.usable, deadline.isPresent());
        }
        nodes.changed(node);
        if (!withdrawIfUnhealthy(node)) {
            applications.announce(node.report());
        }
    }

    /** It leaves only once it has had all its orders, so that it uploads the logs of the applications that it waited for. */
    private boolean isDrained(NodeRecord node) {
        if (node.drainsUntil.isEmpty()) {
            return false;
        }
        node.awaitedApplications.removeIf(id -> !applications.isLive(id));
        return timers.now() >= node.drainsUntil.getAsLong()
                || (node.awaitedApplications.isEmpty()
                        && node.finishedApplications.isEmpty()
                        && (node.usable == null || node.usable.containers().isEmpty()));
    }

    /** Takes a node's word for the devices that its containers have. Those that have failed count only while the ledger has their holder. */
    private void noteDevices(NodeRecord node, List<RunningContainer> survivors) {
        for (RunningContainer survivor : survivors) {
            Container container = node.usable == null ? null : node.usable.container(survivor.id());
            if (!survivor.failedDevices().isNone()) {
                node.failedDevices.put(survivor.id(), survivor.failedDevices());
            }
            if (container == null) {
                node.loseFailedDevicesOf(survivor.id());
            } else {
                ledger.containers().rebook(container, survivor.gpuChoice());
            }
        }
        if (!node.lostDevices.isNone()) {
            nodes.respecify(node, node.reported);
        }
    }

    private void warnOfUnknownLabel(NodeSpec reported) {
        if (ledger.partition(reported.partition()).isEmpty()) {
            LOG.warn(
                    "Node {} reports the label '{}', which has no effect until it is added to the cluster",
                    reported.id(),
                    reported.partition());
        }
    }

    @Override
    public void describe(NodeId id, Optional<String> partition, Optional<Map<String, String>> attributes) {
        nodes.find(id).ifPresent(node -> {
            NodeSpec reported = node.reported.labelled(
                    partition.orElse(node.reported.partition()), attributes.orElse(node.reported.attributes()));
            if (!reported.equals(node.reported)) {
                nodes.respecify(node, reported);
                warnOfUnknownLabel(reported);
            }
        });
    }

    @Override
    public Optional<NodeOrders> heartbeat(NodeId id, NodeStatus status) {
        return nodes.find(id).flatMap(node -> {
            noteStatus(node, status, true, node.drainsUntil.isPresent());
            apply(node, status);
            if (isDrained(node)) {
                remove(node, NodeReport.State.DECOMMISSIONED);
                return Optional.empty();
            }
            return Optional.of(node.takeOrders());
        });
    }

    @Override
    public void unregister(NodeId id) {
        remove(id, NodeReport.State.SHUTDOWN);
    }

    /** Masters are told when a node that they may know of becomes usable, but not of each new one. */
    private void noteStatus(NodeRecord node, NodeStatus status, boolean isKnown, boolean isDraining) {
        node.isHealthy = status.healthy();
        node.lastHeardAt = timers.now();
        node.healthReport = status.healthReport();
        node.utilisation = status.utilisation();
        node.liveness.renew();
        pace.heardFrom(node, nodes.members());
        if ((node.isHealthy || isDraining) && node.usable == null) {
            Node usable = ledger.addNode(node.spec);
            ledger.markDraining(usable, isDraining);
            ledger.avoid(usable, node.failures.avoidance());
            node.usable = usable;
            if (isKnown) {
                applications.announce(node.report());
            }
        }
        markLate(node, !status.takesContainers());
        nodes.recount(node);
    }

    private void apply(NodeRecord node, NodeStatus status) {
        for (NodeStatus.Upload upload : status.uploads()) {
            applications.noteUpload(node.spec.id(), upload);
        }
        reconciler.apply(node, status);
        withdrawIfUnhealthy(node);
    }

    /** One that is draining gets nothing new anyway, and may finish what it has. Returns whether the node was withdrawn. */
    private boolean withdrawIfUnhealthy(NodeRecord node) {
        if (node.isHealthy || node.usable == null || node.drainsUntil.isPresent()) {
            return false;
        }
        LOG.warn("Node {} is unhealthy: {}", node.spec.id(), node.healthReport);
        withdraw(node, "unhealthy");
        applications.announce(node.report());
        return true;
    }

    /** Keeps containers from a node where they would fail: one that may have crashed, or says that it can start none. */
    private void markLate(NodeRecord node, boolean isLate) {
        if (node.usable != null) {
            ledger.markLate(node.usable, isLate);
        }
    }

    /** Removes a member, whether it has registered or is still awaited. */
    void remove(NodeId id, NodeReport.State state) {
        nodes.find(id).ifPresent(node -> remove(node, state));
        nodes.stopAwaiting(id).ifPresent(node -> {
            depart(NodeRecords.absent(node, state));
            settle(id);
        });
    }

    private void remove(NodeRecord node, NodeReport.State state) {
        node.liveness.cancel();
        node.lateness.cancel();
        node.overcommit.cancel();
        node.failuresExpiry.cancel();
        nodes.avoided.remove(node);
        nodes.draining.remove(node);
        withdraw(
                node,
                state == NodeReport.State.SHUTDOWN ? "shut down" : state.name().toLowerCase(Locale.ROOT));
        depart(node.idleReport(state));
    }

    private void depart(NodeReport last) {
        LOG.atLevel(last.state() == NodeReport.State.LOST ? Level.WARN : Level.INFO)
                .log("Node {} is {}", last.spec().id(), last.state());
        nodes.depart(last);
        applications.announce(last);
        listeners.tell(listener -> listener.nodeRemoved(last.spec().id()));
    }

    /** Takes a node out of the ledger, with all its containers. */
    private void withdraw(NodeRecord node, String condition) {
        Node usable = node.usable;
        if (usable != null) {
            String diagnostics = "Container released on a node that is " + condition + ": " + node.spec.id() + ".";
            List.copyOf(usable.containers())
                    .forEach(container -> lifecycle.revoke(container, ExitStatus.ABORTED, diagnostics));
            ledger.removeNode(usable);
            node.usable = null;
            nodes.recount(node);
        }
    }
}
