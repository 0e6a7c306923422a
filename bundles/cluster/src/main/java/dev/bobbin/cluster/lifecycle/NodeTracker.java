package dev.bobbin.cluster.lifecycle;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.NodeOrders;
import dev.bobbin.cluster.protocol.NodeProtocol;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.RunningContainer;
import dev.bobbin.cluster.recovery.KnownNode;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.time.Expiry;
import dev.bobbin.kernel.time.Timers;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The desk for NodeManagers. */
public final class NodeTracker implements NodeProtocol {
    private static final Logger LOG = LoggerFactory.getLogger(NodeTracker.class);

    private final Ledger ledger;
    private final Applications applications;
    private final Nodes nodes;
    private final Attempts attempts;
    private final Adoption adoption;
    private final ClusterListener listener;

    private final Timers timers;
    private final Expiry<NodeRecord> lateNodes;
    private final Expiry<NodeRecord> silentNodes;

    public NodeTracker(
            Ledger ledger,
            Applications applications,
            Nodes nodes,
            Attempts attempts,
            Adoption adoption,
            ClusterListener listener,
            KernelSettings settings,
            Timers timers) {
        this.ledger = ledger;
        this.applications = applications;
        this.nodes = nodes;
        this.attempts = attempts;
        this.adoption = adoption;
        this.listener = listener;

        this.timers = timers;
        this.lateNodes = timers.expiry(settings.nodeLateness(), node -> markLate(node, true));
        this.silentNodes = timers.expiry(settings.nodeExpiry(), node -> remove(node, NodeReport.State.LOST));
    }

    /** Expects the nodes of an earlier kernel back, for as long as a node may be silent. */
    void resume(List<KnownNode> known, KernelSettings settings) {
        known.forEach(nodes::resume);
        adoption.begin(settings.nodeWait());
        timers.at(timers.now() + settings.nodeExpiry().toMillis(), () -> {
            List.copyOf(nodes.awaited().keySet()).forEach(id -> remove(id, NodeReport.State.LOST));
            adoption.settleAll();
        });
    }

    @Override
    public void register(NodeSpec spec, NodeStatus status, Set<ApplicationId> held, List<RunningContainer> survivors) {
        Resources smallest = Resources.of(
                ledger.types().minimum().memory(), ledger.types().minimum().vcores());
        if (!smallest.fitsIn(spec.capacity())
                || !spec.capacity().equals(spec.capacity().max(Resources.NONE))) {
            throw new KernelException(
                    Fault.INVALID_RESOURCE,
                    "The node " + spec.id() + " offers " + ledger.types().format(spec.capacity())
                            + ", less than the minimum allocation of "
                            + ledger.types().format(smallest) + ".");
        }
        LOG.info(
                "Node {} registered in {} with {}",
                spec.id(),
                spec.rack(),
                ledger.types().format(spec.capacity()));
        NodeRecord node = nodes.find(spec.id()).orElse(null);
        boolean returns = node != null;
        Optional<KnownNode> known = node == null ? nodes.stopAwaiting(spec.id()) : Optional.of(nodes.known(node));
        if (node == null) {
            node = new NodeRecord(spec, lateNodes, silentNodes);
            returns = nodes.add(node);
        }
        node.size = known.filter(earlier -> KnownSizes.isSameMachine(earlier.reported(), spec))
                .flatMap(KnownNode::size);
        respecify(node, spec);
        warnOfUnknownLabel(spec);
        for (ApplicationId id : held) {
            Optional<ApplicationRecord> application = applications.live(id);
            application.ifPresent(live -> live.nodesUsed.add(spec));
            if (application.isEmpty()) {
                node.finishedApplications.add(id);
            }
        }
        OptionalLong drainsUntil = known.map(KnownNode::drainsUntil).orElse(OptionalLong.empty());
        hear(node, status, returns, drainsUntil.isPresent());
        if (!returns) {
            adoption.adopt(node, survivors, status.completed());
            drain(node, drainsUntil, true);
        }
        adoption.settle(spec.id());
        if (!known.equals(Optional.of(nodes.known(node)))) {
            nodes.changed(node);
        }
        apply(node, status);
    }

    /** Sets when a member is decommissioned at the latest; empty to keep it. */
    void drain(NodeId id, OptionalLong deadline, boolean awaitsApplications) {
        nodes.find(id).ifPresent(node -> drain(node, deadline, awaitsApplications));
        nodes.stopAwaiting(id)
                .ifPresent(
                        node -> nodes.await(new KnownNode(node.reported(), node.departure(), deadline, node.size())));
    }

    private void drain(NodeRecord node, OptionalLong deadline, boolean awaitsApplications) {
        if (deadline.equals(node.drainsUntil)) {
            return;
        }
        LOG.info("Node {} is {}", node.spec.id(), deadline.isPresent() ? "being decommissioned" : "recommissioned");
        node.drainsUntil = deadline;
        node.awaitedApplications.clear();
        nodes.draining.remove(node);
        if (deadline.isPresent()) {
            nodes.draining.add(node);
            applications.live().stream()
                    .filter(application -> awaitsApplications && application.nodesUsed.include(node.spec.id()))
                    .forEach(application -> node.awaitedApplications.add(application.id()));
        }
        if (node.usable != null) {
            ledger.markDraining(node.usable, deadline.isPresent());
        }
        nodes.changed(node);
        if (!withdrawIfUnhealthy(node)) {
            announce(node.report());
        }
    }

    /** It leaves only once it has had all its orders, so that it uploads the logs of the applications that it waited for. */
    private boolean isDrained(NodeRecord node) {
        if (node.drainsUntil.isEmpty()) {
            return false;
        }
        node.awaitedApplications.removeIf(id -> applications.live(id).isEmpty());
        return timers.now() >= node.drainsUntil.getAsLong()
                || (node.awaitedApplications.isEmpty()
                        && node.finishedApplications.isEmpty()
                        && (node.usable == null || node.usable.containers().isEmpty()));
    }

    /** Applies the labels in force to what a node reports. It keeps its containers; if it has shrunk, it gets no more until they fit. */
    void respecify(NodeRecord node, NodeSpec reported) {
        GpuUnits gpus = ledger.types().gpus();
        node.reported = reported;
        Resources capacity = node.capacity();
        NodeSpec spec =
                nodes.labelling.applyTo(reported).withCapacity(gpus.withDevices(capacity, gpus.devices(capacity)));
        if (node.usable != null && !spec.equals(node.spec)) {
            ledger.respecify(node.usable, spec);
        }
        node.spec = spec;
        nodes.sizes.note(reported, capacity);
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
                respecify(node, reported);
                warnOfUnknownLabel(reported);
            }
        });
    }

    @Override
    public Optional<NodeOrders> heartbeat(NodeId id, NodeStatus status) {
        return nodes.find(id).flatMap(node -> {
            hear(node, status, true, node.drainsUntil.isPresent());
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
    private void hear(NodeRecord node, NodeStatus status, boolean isKnown, boolean isDraining) {
        node.isHealthy = status.healthy();
        node.lastHeardAt = timers.now();
        node.healthReport = status.healthReport();
        node.utilisation = status.utilisation();
        node.silence.renew();
        node.lateness.renew();
        if ((node.isHealthy || isDraining) && node.usable == null) {
            Node usable = ledger.addNode(node.spec);
            ledger.markDraining(usable, isDraining);
            ledger.avoid(usable, node.failures.avoidance());
            node.usable = usable;
            if (isKnown) {
                announce(node.report());
            }
        }
        markLate(node, !status.takesContainers());
        nodes.recount(node);
    }

    private void apply(NodeRecord node, NodeStatus status) {
        for (NodeStatus.Upload upload : status.uploads()) {
            applications.noteUpload(node.spec.id(), upload);
        }
        status.completed().forEach(completion -> complete(node, completion));
        reconcile(node, status.running());
        withdrawIfUnhealthy(node);
    }

    /** One that is draining gets nothing new anyway, and may finish what it has. Returns whether the node was withdrawn. */
    private boolean withdrawIfUnhealthy(NodeRecord node) {
        if (node.isHealthy || node.usable == null || node.drainsUntil.isPresent()) {
            return false;
        }
        LOG.warn("Node {} is unhealthy: {}", node.spec.id(), node.healthReport);
        withdraw(node, "unhealthy");
        announce(node.report());
        return true;
    }

    /** Keeps containers from a node where they would fail: one that may have crashed, or says that it can start none. */
    private void markLate(NodeRecord node, boolean isLate) {
        if (node.usable != null) {
            ledger.markLate(node.usable, isLate);
        }
    }

    private void complete(NodeRecord node, Completion completion) {
        Container container = fetched(node, completion.id());
        if (container == null) {
            node.dismiss(completion.id());
        } else {
            attempts.completed(container, completion, node);
        }
    }

    /** Works back from the newest of a node's containers, until the ledger agrees with the report. */
    private void reconcile(NodeRecord node, List<ContainerId> running) {
        Fingerprint reported = Fingerprint.of(running);
        for (int index = running.size() - 1; index >= 0 && !node.running.matches(reported); index--) {
            ContainerId id = running.get(index);
            Container container = fetched(node, id);
            if (container == null) {
                reported.remove(id);
                killOrphan(node, id);
            } else {
                attempts.seenRunning(container, node);
            }
        }
        if (node.usable != null && !node.running.matches(reported)) {
            endMissing(node.usable, new HashSet<>(running));
        }
    }

    private void killOrphan(NodeRecord node, ContainerId orphan) {
        node.toKill.add(orphan);
        if (applications.live(orphan.application()).isEmpty()) {
            node.finishedApplications.add(orphan.application());
        }
    }

    private void endMissing(Node node, Set<ContainerId> reported) {
        for (Container container : List.copyOf(node.containers())) {
            if (container.stage() == Container.Stage.RUNNING && !reported.contains(container.id())) {
                attempts.revoke(
                        container,
                        ExitStatus.ABORTED,
                        "Container is no longer reported by its node " + node.id() + ".");
            }
        }
    }

    /** The container, if the ledger has it on this node and its token is out. */
    private static @Nullable Container fetched(NodeRecord node, ContainerId id) {
        Container container = node.usable == null ? null : node.usable.container(id);
        return container == null || container.stage() == Container.Stage.GRANTED ? null : container;
    }

    /** Removes a member, whether it has registered or is still awaited. */
    void remove(NodeId id, NodeReport.State state) {
        nodes.find(id).ifPresent(node -> remove(node, state));
        nodes.stopAwaiting(id).ifPresent(node -> {
            depart(Nodes.absent(node, state));
            adoption.settle(id);
        });
    }

    private void remove(NodeRecord node, NodeReport.State state) {
        node.silence.cancel();
        node.lateness.cancel();
        node.overcommit.cancel();
        node.pardon.cancel();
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
        announce(last);
        listener.nodeRemoved(last.spec().id());
    }

    /** Takes a node out of the ledger, with all its containers. */
    private void withdraw(NodeRecord node, String condition) {
        Node usable = node.usable;
        if (usable != null) {
            String diagnostics = "Container released on a node that is " + condition + ": " + node.spec.id() + ".";
            List.copyOf(usable.containers())
                    .forEach(container -> attempts.revoke(container, ExitStatus.ABORTED, diagnostics));
            ledger.removeNode(usable);
            node.usable = null;
            nodes.recount(node);
        }
    }

    private void announce(NodeReport change) {
        applications.live().stream()
                .filter(application -> application.attempt().isRegistered())
                .forEach(application -> application.mailbox.add(change));
    }
}
