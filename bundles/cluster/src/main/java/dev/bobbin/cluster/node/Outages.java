package dev.bobbin.cluster.node;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.ConstraintEvaluator;
import dev.bobbin.kernel.ledger.Footprint;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tells work that waits for a node to come back from work that no node of the cluster could take. The ledger cannot. */
public record Outages(Ledger ledger, NodeRecords nodes) {
    /** One of the nodes that are waited for, and a sentence that says so. */
    public record Outage(NodeId node, String cause) {}

    public boolean delay(Ask ask, ConstraintEvaluator evaluator) {
        return byConstraint(ask, evaluator).isPresent();
    }

    /** Present if there are nodes that are large enough for a shape, and none of them is in service. */
    public Optional<Outage> of(Partition partition, Footprint footprint) {
        return partition.nodes().stream().anyMatch(node -> serves(node, footprint))
                ? Optional.empty()
                : absent(partition, footprint)
                        .findFirst()
                        .map(node -> outage(
                                node.id(),
                                footprint.needs().isNone() ? "are large enough" : "have enough " + footprint.needs()));
    }

    /** The same for an ask's shape, or else for its constraint. */
    public Optional<Outage> of(Ask ask) {
        return of(ask.partition(), ask.footprint())
                .or(() -> ask.constraint().equals(Constraint.none())
                        ? Optional.empty()
                        : byConstraint(ask, ConstraintEvaluator.ACTUAL));
    }

    private Optional<Outage> byConstraint(Ask ask, ConstraintEvaluator evaluator) {
        Predicate<Node> satisfies = node -> evaluator.hold(ask.constraint(), ask.owner(), node);
        if (ask.partition().nodes().stream().anyMatch(node -> serves(node, ask.footprint()) && satisfies.test(node))) {
            return Optional.empty();
        }
        // The attributes and containers of a node that has yet to report are unknown.
        return absent(ask.partition(), ask.footprint())
                .filter(node -> nodes.awaited().containsKey(node.id()) || satisfies.test(ledger.supposeNode(node)))
                .findFirst()
                .map(node -> outage(node.id(), "could satisfy " + ask.constraint()));
    }

    private boolean serves(Node node, Footprint footprint) {
        return !node.isDraining() && ledger.enforcement().couldHold(node, footprint);
    }

    /** The known nodes of a partition that are large enough for a shape at their best, and do not serve it now. */
    private Stream<NodeSpec> absent(Partition partition, Footprint footprint) {
        GpuUnits gpus = ledger.types().gpus();
        return nodes.sizes
                .all()
                .map(node -> node.withCapacity(gpus.withDevices(node.capacity(), gpus.devices(node.capacity()))))
                .filter(node -> node.sharesGpus() || gpus.fraction(footprint.shape()) == 0)
                .filter(node -> ledger.enforcement().fitsNode(Resources.NONE, footprint.shape(), node.capacity()))
                .filter(node -> !isBack(node.id(), partition, footprint))
                .map(nodes.labelling::applyTo)
                .filter(node -> node.partition().equals(partition.name()))
                .filter(node -> footprint.needs().isNone()
                        || ledger.enforcement().couldHold(ledger.supposeNode(node), footprint));
    }

    /** A NodeManager may return on another port, so one that has gone is not missed if its host serves the shape. */
    private boolean isBack(NodeId id, Partition partition, Footprint footprint) {
        boolean hasGone = nodes.find(id).isEmpty();
        return partition.nodeTable().nodesAt(id.host()).stream()
                .anyMatch(node -> (hasGone || node.id().equals(id)) && serves(node, footprint));
    }

    private Outage outage(NodeId node, String which) {
        return new Outage(
                node, "the nodes that " + which + " are out of service: " + node + " " + condition(node) + ".");
    }

    private String condition(NodeId node) {
        return nodes.report(node)
                .map(NodeReport::state)
                .map(state -> state == NodeReport.State.RUNNING ? "offers less than it has" : "is " + state)
                .orElse("has not reported since the ResourceManager restarted");
    }
}
