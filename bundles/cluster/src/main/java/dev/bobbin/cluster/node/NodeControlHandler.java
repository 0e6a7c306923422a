package dev.bobbin.cluster.node;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.application.ApplicationLifecycle;
import dev.bobbin.cluster.protocol.NodeAdministration;
import dev.bobbin.cluster.recovery.KnownNode;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the administrators of nodes. */
public record NodeControlHandler(
        Ledger ledger, Timers timers, NodeRecords nodes, NodeTracker tracker, ApplicationLifecycle lifecycle)
        implements NodeAdministration {
    private static final Logger LOG = LoggerFactory.getLogger(NodeControlHandler.class);

    @Override
    public List<NodeId> members() {
        return Stream.concat(nodes.registered().stream().map(node -> node.spec.id()), nodes.awaited().keySet().stream())
                .toList();
    }

    @Override
    public List<NodeId> draining() {
        return Stream.concat(
                        nodes.draining.stream().map(node -> node.spec.id()),
                        nodes.awaited().values().stream()
                                .filter(node -> node.drainsUntil().isPresent())
                                .map(node -> node.reported().id()))
                .toList();
    }

    @Override
    public boolean isDraining(NodeId id) {
        return nodes.find(id)
                .map(node -> node.drainsUntil)
                .or(() -> Optional.ofNullable(nodes.awaited().get(id)).map(KnownNode::drainsUntil))
                .filter(OptionalLong::isPresent)
                .isPresent();
    }

    @Override
    public void drain(NodeId id, Optional<Duration> timeout, boolean awaitsApplications) {
        long deadline = timeout.map(limit -> timers.now() + limit.toMillis()).orElse(Timers.NEVER);
        tracker.drain(id, OptionalLong.of(deadline), awaitsApplications);
    }

    @Override
    public void recommission(NodeId id) {
        tracker.drain(id, OptionalLong.empty(), false);
    }

    @Override
    public void decommission(NodeId id) {
        tracker.remove(id, NodeReport.State.DECOMMISSIONED);
    }

    @Override
    public void resize(NodeId id, Resources size, Optional<Duration> overcommit) {
        NodeRecord node = nodes.find(id)
                .orElseThrow(() -> new KernelException(
                        Fault.INVALID_REQUEST, "No node " + id + " is registered. See: bobbin nodes"));
        if (!size.equals(size.max(Resources.NONE))) {
            throw new KernelException(
                    Fault.INVALID_RESOURCE,
                    "A node cannot offer " + ledger.types().format(size) + ".");
        }
        node.size = Optional.of(size);
        nodes.respecify(node, node.reported);
        nodes.changed(node);
        LOG.info("Node {} now offers {}", id, ledger.types().format(node.spec.capacity()));
        node.overcommit.cancel();
        overcommit.ifPresent(limit -> node.overcommit = timers.at(timers.now() + limit.toMillis(), () -> {
            if (node.usable != null) {
                shed(node.usable);
            }
        }));
    }

    /** Preempts until the rest fits: the newest first, and masters last. */
    private void shed(Node node) {
        List<Container> victims = new ArrayList<>(node.containers());
        Collections.reverse(victims);
        victims.sort(Comparator.comparing(Container::isMaster));
        for (Container victim : victims) {
            Resources excess =
                    ledger.enforcement().missing(node.used().minus(victim.shape()), victim.shape(), node.capacity());
            if (victim.stage() != Container.Stage.ENDED && !excess.isNone()) {
                lifecycle.preempted(
                        victim, Optional.empty(), "Container preempted because its node has been made smaller.");
            }
        }
    }
}
