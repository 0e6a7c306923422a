package dev.bobbin.kernel.lifecycle;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.report.NodeReport;
import java.util.Optional;

/** Tells a shape that waits for a node to come back from one that is too large for the cluster. The ledger cannot. */
final class Outages {
    /** One of the nodes that are waited for, and a sentence that says so. */
    record Outage(NodeId node, String cause) {}

    private final Ledger ledger;
    private final Nodes nodes;

    Outages(Ledger ledger, Nodes nodes) {
        this.ledger = ledger;
        this.nodes = nodes;
    }

    /** Present if there are nodes that are large enough for a shape, and none of them is in service. */
    Optional<Outage> of(Partition partition, Resources shape) {
        Enforcement enforcement = ledger.enforcement();
        if (partition.nodes().stream().anyMatch(node -> !node.isDraining() && enforcement.couldHold(node, shape))) {
            return Optional.empty();
        }
        GpuUnits gpus = ledger.types().gpus();
        return nodes.sizes
                .all()
                .filter(node -> node.sharesGpus() || gpus.fraction(shape) == 0)
                .filter(node -> enforcement.fitsNode(
                        Resources.NONE, shape, gpus.withDevices(node.capacity(), gpus.devices(node.capacity()))))
                .filter(node -> nodes.labelling.applyTo(node).partition().equals(partition.name()))
                .map(NodeSpec::id)
                .findFirst()
                .map(id -> new Outage(
                        id, "the nodes that are large enough are out of service: " + id + " " + condition(id) + "."));
    }

    private String condition(NodeId node) {
        return nodes.report(node)
                .map(NodeReport::state)
                .map(state -> state == NodeReport.State.RUNNING ? "offers less than it has" : "is " + state)
                .orElse("has not reported since the ResourceManager restarted");
    }
}
