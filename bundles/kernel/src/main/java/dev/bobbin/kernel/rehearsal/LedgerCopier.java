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
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies a ledger in slices: the nodes with their containers, then the applications with their asks, then the service. */
public final class LedgerCopier implements Snapshot.Builder {
    /** The nodes, containers, applications and asks of one slice. */
    private static final int SLICE = 4000;

    /** A sample has about so many at most. The applications that have containers in it come on top. */
    private static final int NODES_OF_A_SAMPLE = 500;

    private static final int CONTAINERS_OF_A_SAMPLE = 5000;
    private static final int APPLICATIONS_OF_A_SAMPLE = 2000;

    private final Ledger ledger;
    private final Kernel kernel;
    private final boolean isSample;
    private final long startedAt;
    private final Set<Application> holders = new HashSet<>();
    private final Iterator<Node> nodesLeft;
    private final List<NodeCopy> nodes = new ArrayList<>();
    private final List<ApplicationCopy> applications = new ArrayList<>();
    private final Map<Queue, QueueRecord> queues = new HashMap<>();
    private final List<ServiceRecord> service = new ArrayList<>();
    private @Nullable Iterator<Application> applicationsLeft;
    private int nextShard;

    /** @param isSample whether to copy, of a large cluster, only evenly spaced nodes of each partition, and applications likewise */
    public LedgerCopier(Kernel kernel, boolean isSample) {
        this.isSample = isSample;
        this.kernel = kernel;
        this.ledger = kernel.ledger();
        this.startedAt = kernel.timers().now();
        int containers = ledger.partitions().stream()
                .mapToInt(partition -> partition.root().usage().containers())
                .sum();
        int stride =
                Math.max(stride(ledger.nodeCount(), NODES_OF_A_SAMPLE), stride(containers, CONTAINERS_OF_A_SAMPLE));
        List<Node> chosen = new ArrayList<>();
        ledger.partitions().forEach(partition -> chosen.addAll(pick(partition.nodes(), stride, node -> false)));
        this.nodesLeft = chosen.iterator();
    }

    private int stride(int count, int most) {
        return isSample ? 1 + Math.max(0, count - 1) / most : 1;
    }

    private static <T> List<T> pick(Collection<? extends T> all, int stride, Predicate<T> isNeeded) {
        List<T> picked = new ArrayList<>();
        int index = 0;
        for (T each : all) {
            if (index++ % stride == 0 || isNeeded.test(each)) {
                picked.add(each);
            }
        }
        return picked;
    }

    @Override
    public Optional<Snapshot> proceed() {
        int copied = 0;
        while (copied < SLICE && nodesLeft.hasNext()) {
            copied += copy(nodesLeft.next());
        }
        if (copied < SLICE && applicationsLeft == null) {
            int stride = stride(ledger.applications().size(), APPLICATIONS_OF_A_SAMPLE);
            applicationsLeft =
                    pick(ledger.applications(), stride, holders::contains).iterator();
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
            if (isSample) {
                node.containers().forEach(container -> holders.add(container.owner()));
            }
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
