package dev.bobbin.resourcemanager.rollout;

import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginJar;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Visits nodes in the background, at most one visit to a node at a time, and keeps what was found. Its owner's lock guards it. */
final class NodeVisits {
    private static final Logger LOG = LoggerFactory.getLogger(NodeVisits.class);

    /** Told of a visit whose orders still hold, with the owner's lock held. */
    interface Listener {
        /** {@code changed} has the bundles of which something was installed or removed. */
        void visited(String node, List<NodeOrder> orders, NodeFindings view, Set<String> changed);
    }

    private static final class Visited {
        private Optional<NodeFindings> view = Optional.empty();
        private Instant at = Instant.MIN;
    }

    private final Object lock;
    private final WantedPlugins jars;
    private final Executor threads;
    private final InstantSource clock;
    private final Listener listener;
    private final Map<String, Visited> nodes = new HashMap<>();
    private final Set<String> underWay = new HashSet<>();

    NodeVisits(Object lock, WantedPlugins jars, Executor threads, InstantSource clock, Listener listener) {
        this.lock = lock;
        this.jars = jars;
        this.threads = threads;
        this.clock = clock;
        this.listener = listener;
    }

    Optional<NodeFindings> view(String node) {
        return Optional.ofNullable(nodes.get(node)).flatMap(visited -> visited.view);
    }

    /** For nodes that have gone, or whose orders have changed. What a visit that is under way finds is dropped too. */
    void forget(Predicate<String> which) {
        nodes.keySet().removeIf(which);
    }

    /** Starts a visit, unless the last one ended less than a pause ago. */
    void start(NodeGateway gateway, RolloutTarget node, List<NodeOrder> orders, Duration pause) {
        Visited visited = nodes.computeIfAbsent(node.name(), name -> new Visited());
        if (visited.at.isAfter(clock.instant().minus(pause)) || !underWay.add(node.name())) {
            return;
        }
        boolean isNew = visited.view.filter(NodeFindings::hasAnswered).isEmpty();
        threads.execute(() -> {
            Set<String> changed = new HashSet<>();
            NodeFindings view = visit(gateway, node.address(), orders, isNew, changed);
            synchronized (lock) {
                underWay.remove(node.name());
                if (visited.equals(nodes.get(node.name()))) {
                    visited.view = Optional.of(view);
                    visited.at = clock.instant();
                    listener.visited(node.name(), orders, view, changed);
                }
            }
        });
    }

    private NodeFindings visit(
            NodeGateway gateway, String address, List<NodeOrder> orders, boolean isNew, Set<String> changed) {
        try {
            Optional<List<NodePlugin>> found = gateway.plugins(address);
            if (found.isEmpty()) {
                return NodeFindings.HADOOPS;
            }
            Map<String, PluginException> refusals = new HashMap<>();
            for (NodeOrder order : orders) {
                try {
                    if (order.carryOut(gateway, address, found.get(), jars, isNew)) {
                        changed.add(order.bundle());
                    }
                } catch (PluginException refusal) {
                    refusals.put(order.bundle(), refusal);
                }
            }
            List<NodePlugin> plugins = (changed.isEmpty() ? found : gateway.plugins(address)).orElseThrow();
            // Versions are compared later, where one that cannot be read would hold up every node.
            plugins.forEach(plugin -> PluginJar.isOlder(plugin.version(), "0"));
            return new NodeFindings(false, plugins, refusals, Optional.empty());
        } catch (IOException e) {
            return NodeFindings.silent(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            LOG.debug("The answer of {} is unfit", address, e);
            return NodeFindings.silent("Its answer is unfit: " + e);
        }
    }
}
