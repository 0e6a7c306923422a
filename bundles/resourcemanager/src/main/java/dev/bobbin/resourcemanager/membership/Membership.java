package dev.bobbin.resourcemanager.membership;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.NodeAdministration;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Applies the operator's files about nodes: which may belong to the cluster, and how large they count as. Each change is durable on
 * return. A fault in a file is a {@link ConfigurationException}, and changes nothing. Thread-safe.
 */
public final class Membership {
    private static final String TIMEOUT = "yarn.resourcemanager.nodemanager-graceful-decommission-timeout-secs";
    private static final String AWAITS_APPLICATIONS =
            "yarn.resourcemanager.decommissioning-nodes-watcher.wait-for-applications";

    private final ClusterLoop loop;
    private final ApplicationStore store;
    private final Configuration configuration;
    private final NodeLookups lookups;
    private volatile NodeAdmission admission;
    private volatile Map<NodeId, NodeSize> sizes;

    public Membership(ClusterLoop loop, ApplicationStore store, Configuration configuration, NodeLookups lookups) {
        this.loop = loop;
        this.store = store;
        this.configuration = configuration;
        this.lookups = lookups;
        CheckedLabels.checkType(configuration);
        admission = NodeAdmission.atStart(configuration, lookups);
        sizes = DynamicResources.read(configuration);
    }

    /** Reads the settings and the files about nodes. */
    public static void check(StartCheck check, NodeLookups lookups) {
        check.read(() -> NodeAdmission.atStart(check.configuration(), lookups));
        check.read(() -> DynamicResources.read(check.configuration()));
        check.read(() -> drainSeconds(check.configuration()));
        check.read(() -> CheckedLabels.checkType(check.configuration()));
    }

    private static int drainSeconds(Configuration configuration) {
        return (int) configuration.settings().integer(TIMEOUT, 3600, Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    /**
     * Lets a node register, and returns whether the files admit it. One that they do not may register while it is being
     * decommissioned, so that its work outlives a restart of either daemon.
     *
     * @throws KernelException if it may not
     */
    boolean admit(NodeId node, String version) {
        NodeAdmission rules = admission;
        rules.objectionToName(node.host()).ifPresent(Membership::refuse);
        Optional<String> unlisted = rules.objectionToHost(node.host());
        unlisted.filter(unused -> !loop.call(cluster -> cluster.nodeControl().isDraining(node)))
                .or(() -> rules.objectionToVersion(version))
                .ifPresent(objection -> {
                    control(nodes -> nodes.decommission(node));
                    refuse(objection);
                });
        return unlisted.isEmpty();
    }

    private static void refuse(String objection) {
        throw new KernelException(KernelException.Fault.INVALID_REQUEST, objection);
    }

    String rackOf(NodeId node) {
        return lookups.rackOf(node.host());
    }

    /** Gives a registered node the size that the file has for it, if any. */
    void applySize(Cluster cluster, NodeId node) {
        NodeSize size = sizes.get(node);
        if (size != null) {
            cluster.nodeControl().resize(node, size.amounts(), size.overcommit());
        }
    }

    /**
     * Reads the include and exclude files again, and decommissions the nodes that they no longer admit.
     *
     * @param isGraceful whether their work may finish first
     * @param timeoutSeconds for that, if not the configured one; negative for none
     */
    public void refreshHosts(boolean isGraceful, OptionalInt timeoutSeconds) {
        useHosts(isGraceful, timeoutSeconds);
        store.syncAll();
    }

    /** Reads {@code dynamic-resources.xml} again. A node that is not registered gets its size when it registers. */
    public void refreshSizes() {
        useSizes(DynamicResources.read(configuration.reloaded()));
        store.syncAll();
    }

    /** Both {@link #refreshHosts} and {@link #refreshSizes}, or neither. */
    public void refresh(boolean isGraceful, OptionalInt timeoutSeconds) {
        Map<NodeId, NodeSize> next = DynamicResources.read(configuration.reloaded());
        useHosts(isGraceful, timeoutSeconds);
        useSizes(next);
        store.syncAll();
    }

    private synchronized void useHosts(boolean isGraceful, OptionalInt timeoutSeconds) {
        Configuration onDisk = configuration.reloaded();
        NodeAdmission next = new NodeAdmission(onDisk, lookups);
        int usual = timeoutSeconds.orElseGet(() -> drainSeconds(onDisk));
        boolean awaitsApplications = onDisk.settings().flag(AWAITS_APPLICATIONS, true);
        NodeAdmission former = admission;
        admission = next;
        Set<NodeId> draining = Set.copyOf(draining());
        // Those that drain already keep their deadlines, unless they are given a new time-out.
        Set<NodeId> timed = timeoutSeconds.isPresent() ? Set.of() : draining;
        for (NodeId node : members()) {
            String host = node.host();
            if (next.objectionToHost(host).isEmpty()) {
                if (draining.contains(node)) {
                    control(nodes -> nodes.recommission(node));
                }
            } else if (!isGraceful) {
                control(nodes -> nodes.decommission(node));
            } else if (!timed.contains(node) || !next.timeoutOf(host).equals(former.timeoutOf(host))) {
                int seconds = next.timeoutOf(host).orElse(usual);
                Optional<Duration> timeout = seconds < 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(seconds));
                control(nodes -> nodes.drain(node, timeout, awaitsApplications));
            }
        }
    }

    private void useSizes(Map<NodeId, NodeSize> next) {
        sizes = next;
        for (NodeId node : next.keySet()) {
            loop.run(cluster -> cluster.reports()
                    .node(node)
                    .filter(report -> report.state().isLive())
                    .ifPresent(live -> applySize(cluster, node)));
        }
    }

    /** The nodes whose graceful decommissioning has begun. */
    public List<NodeId> draining() {
        return loop.call(cluster -> cluster.nodeControl().draining());
    }

    /** Decommissions those at once. */
    public void decommissionDraining() {
        control(nodes -> nodes.draining().forEach(nodes::decommission));
        store.syncAll();
    }

    /** Resizes all of the nodes or, with a {@link KernelException} if one is not live, none. */
    public void resize(Map<NodeId, NodeSize> changes) {
        Set<NodeId> members = Set.copyOf(members());
        for (NodeId node : changes.keySet()) {
            if (!members.contains(node)) {
                throw new KernelException(
                        KernelException.Fault.INVALID_REQUEST,
                        "The cluster has no live node " + node + ". See: yarn node -list");
            }
        }
        control(nodes -> changes.forEach((node, size) -> nodes.resize(node, size.amounts(), size.overcommit())));
        store.syncAll();
    }

    private List<NodeId> members() {
        return loop.call(cluster -> cluster.nodeControl().members());
    }

    private void control(Consumer<NodeAdministration> change) {
        loop.run(cluster -> change.accept(cluster.nodeControl()));
    }
}
