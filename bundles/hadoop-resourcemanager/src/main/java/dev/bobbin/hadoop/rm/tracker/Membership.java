package dev.bobbin.hadoop.rm.tracker;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.config.Configuration;
import dev.bobbin.resourcemanager.service.Frontage;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies the operator's files about nodes: which may belong to the cluster, and how large they count as. Thread-safe. */
public final class Membership {
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);

    private final ClusterLoop kernel;
    private final Configuration configuration;
    private volatile Admission admission;
    private volatile NodeSizes sizes;

    public Membership(ClusterLoop kernel, Configuration configuration) {
        this.kernel = kernel;
        this.configuration = configuration;
        admission = new Admission(configuration);
        sizes = NodeSizes.read(configuration);
    }

    /** Why a node may not register. One that is being decommissioned may, so that its work outlives a restart of either daemon. */
    Optional<String> objection(NodeId node, String version) {
        Admission now = admission;
        Optional<String> unknown = now.toName(node.host());
        if (unknown.isPresent()) {
            return unknown;
        }
        Optional<String> unlisted = now.toHost(node.host());
        if (unlisted.isEmpty()) {
            // The files may have changed while no ResourceManager ran.
            kernel.run(k -> k.nodeControl().recommission(node));
        }
        Optional<String> objection = unlisted.filter(
                        unused -> !kernel.call(k -> k.nodeControl().draining()).contains(node))
                .or(() -> now.toVersion(version));
        if (objection.isPresent()) {
            kernel.run(k -> k.nodeControl().decommission(node));
        }
        return objection;
    }

    /** For a node that has just registered. */
    void size(Cluster k, NodeId node) {
        Optional.ofNullable(sizes.byNode().get(node)).ifPresent(size -> size.applyTo(k, node));
    }

    /** See {@link Frontage#refreshNodes}. */
    public synchronized void refresh(boolean isGraceful, OptionalInt timeoutSeconds) {
        Configuration onDisk = configuration.reloaded();
        Admission next = new Admission(onDisk);
        long usual = timeoutSeconds.isPresent()
                ? timeoutSeconds.getAsInt()
                : onDisk.settings()
                        .integer(
                                YarnConfiguration.RM_NODE_GRACEFUL_DECOMMISSION_TIMEOUT,
                                3600,
                                Integer.MIN_VALUE,
                                Integer.MAX_VALUE);
        boolean awaitsApplications = onDisk.settings()
                .flag("yarn.resourcemanager.decommissioning-nodes-watcher.wait-for-applications", true);
        Admission former = admission;
        admission = next;
        Set<NodeId> draining = Set.copyOf(kernel.call(k -> k.nodeControl().draining()));
        for (NodeId node : kernel.call(k -> k.nodeControl().members())) {
            if (next.toHost(node.host()).isEmpty()) {
                kernel.run(k -> k.nodeControl().recommission(node));
            } else if (isGraceful
                    && draining.contains(node)
                    && timeoutSeconds.isEmpty()
                    && next.timeoutOf(node.host()).equals(former.timeoutOf(node.host()))) {
                LOG.debug("{} keeps its time-out", node);
            } else if (isGraceful) {
                long seconds =
                        next.timeoutOf(node.host()).map(Integer::longValue).orElse(usual);
                Optional<Duration> timeout = seconds < 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(seconds));
                kernel.run(k -> k.nodeControl().drain(node, timeout, awaitsApplications));
            } else {
                kernel.run(k -> k.nodeControl().decommission(node));
            }
        }
    }

    public NodeSizes readSizes() {
        return NodeSizes.read(configuration.reloaded());
    }

    /** A node that is not registered gets its size when it registers. */
    public void use(NodeSizes next) {
        sizes = next;
        kernel.run(k -> k.reports().nodes().stream()
                .filter(node -> node.state().isLive())
                .forEach(node -> size(k, node.spec().id())));
    }
}
