package dev.bobbin.kernel.rehearsal;

import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.kernel.guard.Fallback;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.QueueRecord;
import dev.bobbin.kernel.policy.ServiceRecord;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.rehearsal.LedgerSnapshot.ApplicationCopy;
import dev.bobbin.kernel.rehearsal.LedgerSnapshot.NodeCopy;
import dev.bobbin.kernel.rehearsal.LedgerSnapshot.PartitionCopy;
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Copies a ledger in slices: the nodes with their containers, then the applications with their asks, then the service. */
public final class LedgerCopier implements Snapshot.Builder {
    /** The nodes, containers, applications and asks of one slice. */
    private static final int SLICE = 4000;

    private final Ledger ledger;
    private final Kernel kernel;
    private final long startedAt;
    private final Iterator<Node> nodesLeft;
    private final List<NodeCopy> nodes = new ArrayList<>();
    private final List<ApplicationCopy> applications = new ArrayList<>();
    private final Map<Queue, QueueRecord> queues = new HashMap<>();
    private final List<ServiceRecord> service = new ArrayList<>();
    private @Nullable Iterator<Application> applicationsLeft;
    private int nextShard;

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
        while (copied < SLICE && nextShard < ServiceRecord.SHARDS) {
            List<ServiceRecord> shard = ledger.service().records(nextShard++);
            service.addAll(shard);
            copied += shard.size();
        }
        if (copied >= SLICE) {
            return Optional.empty();
        }
        ledger.partitions().forEach(kernel.limits()::refresh);
        QueuePlan plan = FrozenPlan.of(ledger, kernel.sizeStep());
        List<PreparedPolicy> policies = List.of(
                new PreparedPolicy.OfScheduler("snapshot", Fallback.SCHEDULER.scheduler(), Optional.of(plan)),
                new PreparedPolicy.OfCalculator(ledger.defaultPartition().calculator(), ledger.enforcement()));
        List<PartitionCopy> partitions =
                ledger.partitions().stream().map(PartitionCopy::new).toList();
        return Optional.of(new LedgerSnapshot(
                startedAt,
                kernel.settings(),
                policies,
                kernel.lifecycle().records(),
                service,
                partitions,
                nodes,
                applications));
    }

    private int copy(Node node) {
        if (node.isUsable()) {
            nodes.add(NodeCopy.of(node));
        }
        return 1 + node.containers().size();
    }

    private int copy(Application application) {
        if (!ledger.applications().contains(application)) {
            return 1;
        }
        ApplicationCopy copy =
                ApplicationCopy.of(application, queues.computeIfAbsent(application.queue(), Queue::record));
        applications.add(copy);
        return 1 + 2 * copy.asks().size();
    }
}
