package dev.bobbin.kernel.rehearsal;

import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.policy.QueueRecord;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.policy.SnapshotBuilder;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Copies a ledger in slices: the nodes with their containers, then the applications with their asks. */
public final class LedgerCopier implements SnapshotBuilder {
    /** The nodes, containers, applications and asks of one slice. */
    private static final int SLICE = 4000;

    private final Ledger ledger;
    private final Kernel kernel;
    private final long startedAt;
    private final Iterator<Node> nodesLeft;
    private final List<LedgerSnapshot.NodeCopy> nodes = new ArrayList<>();
    private final List<LedgerSnapshot.ApplicationCopy> applications = new ArrayList<>();
    private final Map<Queue, QueueRecord> queues = new HashMap<>();
    private @Nullable Iterator<Application> applicationsLeft;

    public LedgerCopier(Kernel kernel) {
        this.kernel = kernel;
        this.ledger = kernel.ledger();
        this.startedAt = kernel.timers().now();
        List<Node> all = new ArrayList<>(ledger.nodeCount());
        ledger.partitions().forEach(partition -> all.addAll(partition.nodes()));
        this.nodesLeft = all.iterator();
    }

    @Override
    public Optional<Snapshot> proceed() {
        int copied = 0;
        while (copied < SLICE && nodesLeft.hasNext()) {
            copied += copy(nodesLeft.next());
        }
        if (copied < SLICE && applicationsLeft == null) {
            applicationsLeft = new ArrayList<>(ledger.applications()).iterator();
        }
        while (copied < SLICE && applicationsLeft != null && applicationsLeft.hasNext()) {
            copied += copy(applicationsLeft.next());
        }
        if (copied >= SLICE) {
            return Optional.empty();
        }
        ledger.partitions().forEach(kernel.limits()::refresh);
        return Optional.of(new LedgerSnapshot(
                startedAt,
                kernel.settings(),
                FrozenPlan.of(ledger, kernel.sizeStep()),
                ledger.defaultPartition().calculator(),
                ledger.enforcement(),
                ledger.partitions().stream()
                        .map(partition -> new LedgerSnapshot.PartitionCopy(
                                partition.name(),
                                partition.isExclusive(),
                                partition.history().demand()))
                        .toList(),
                nodes,
                applications));
    }

    private int copy(Node node) {
        if (node.isUsable()) {
            List<LedgerSnapshot.ContainerCopy> containers =
                    new ArrayList<>(node.containers().size());
            node.containers()
                    .forEach(container ->
                            containers.add(new LedgerSnapshot.ContainerCopy(container.grant(), container.shape())));
            nodes.add(new LedgerSnapshot.NodeCopy(node.spec(), node.isLate(), node.isDraining(), containers));
        }
        return 1 + node.containers().size();
    }

    private int copy(Application application) {
        if (!ledger.applications().contains(application)) {
            return 1;
        }
        List<AskRow> rows = new ArrayList<>();
        boolean wantsMaster = false;
        for (Ask ask : application.asks()) {
            if (ask.count() > 0) {
                ask.rows().forEach(rows::add);
                wantsMaster |= ask.isMaster();
            }
        }
        applications.add(new LedgerSnapshot.ApplicationCopy(
                application.id(),
                application.applicant(),
                application.priority(),
                queues.computeIfAbsent(application.queue(), Queue::record),
                application.queue().origin() == Queue.Origin.DRAINING,
                List.copyOf(application.blacklist()),
                application.progress(),
                rows,
                wantsMaster));
        return 1 + 2 * rows.size();
    }
}
