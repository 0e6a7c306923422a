package dev.bobbin.cluster.node;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.application.ContainerRecovery;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.NodeTable;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.QueueAccount;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides what may be granted after a restart, while some known nodes have yet to report what they run. An ask passes only if nothing that
 * they could report would make the grant wrong. Meanwhile they count in their partitions' totals, so shares are those of the whole cluster.
 */
final class RecoveryGate {
    /** Refused asks are tried again this often as the nodes come back, besides once a second. Each time visits them all. */
    private static final int RETRIES = 20;

    private final Kernel kernel;
    private final Ledger ledger;
    private final ContainerRecovery recovery;
    private final Map<NodeId, Absent> absent = new HashMap<>();

    /** How many of them each host and rack has. */
    private final Map<String, Integer> locations = new HashMap<>();

    private int expected;

    private record Absent(NodeSpec spec, Partition partition) {}

    RecoveryGate(Kernel kernel, ContainerRecovery recovery) {
        this.kernel = kernel;
        this.ledger = kernel.ledger();
        this.recovery = recovery;
    }

    /** Closes the gate for one more node. */
    void await(NodeSpec spec) {
        Absent node = new Absent(spec, ledger.partitionNamed(spec.partition()));
        absent.put(spec.id(), node);
        expected++;
        count(node, 1);
        ledger.gate(this::admits);
    }

    /** A node has registered, or has been given up. */
    void settle(NodeId id) {
        Absent node = absent.remove(id);
        if (node != null) {
            count(node, -1);
            if (absent.size() % (1 + expected / RETRIES) == 0) {
                ledger.partitions().forEach(Partition::retryAll);
            }
        }
    }

    /** Waits for no node any longer. */
    void open() {
        absent.values().forEach(node -> count(node, -1));
        absent.clear();
        ledger.gate(null);
        ledger.partitions().forEach(Partition::reconsider);
    }

    private void count(Absent node, int sign) {
        node.partition.await(node.spec.capacity(), sign);
        for (String location : List.of(node.spec.id().host(), node.spec.rack())) {
            locations.merge(location, sign, (before, change) -> before + change == 0 ? null : before + change);
        }
    }

    /** A scheduling request waits, since its constraint or its gang may depend on any node and any container. */
    private boolean admits(Ask ask) {
        return !ask.isRequest()
                && !recovery.mayBeMetAlready(ask)
                && !prefersAbsentNodes(ask)
                && !borrowsFromWaitingQueue(ask.application().queue())
                && kernel.limits().allowBeside(ask, unseenIn(ask.partition()), recovery.unconfirmedMasters());
    }

    private boolean prefersAbsentNodes(Ask ask) {
        NodeTable back = ask.partition().nodeTable();
        return ask.locations().stream()
                .anyMatch(location -> locations.containsKey(location)
                        && back.nodesAt(location).isEmpty());
    }

    /** A queue that is held back here must not lose its room to others, or it would have to preempt them. */
    private boolean borrowsFromWaitingQueue(QueueAccount leaf) {
        return !isBelowGuarantee(leaf)
                && leaf.partition().leaves().stream().anyMatch(other -> other.isWaiting() && isBelowGuarantee(other));
    }

    /** On the nodes that are back. */
    private boolean isBelowGuarantee(QueueAccount leaf) {
        Enforcement enforcement = ledger.enforcement();
        Resources total = leaf.partition().total();
        return enforcement.share(leaf.used(), total.minus(leaf.partition().awaited()))
                < enforcement.share(leaf.entitlement().guarantee(), total);
    }

    /** The most that absent nodes can hold against a partition's limits. Loans count against the default partition's. */
    private Resources unseenIn(Partition partition) {
        boolean borrows = partition == ledger.defaultPartition();
        return ledger.partitions().stream()
                .filter(other -> other == partition || (borrows && !other.isExclusive()))
                .map(Partition::awaited)
                .reduce(Resources.NONE, Resources::plus);
    }
}
