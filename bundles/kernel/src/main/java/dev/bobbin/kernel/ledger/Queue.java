package dev.bobbin.kernel.ledger;

import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.policy.QueueRecord;
import dev.bobbin.kernel.protocol.QueueKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of the queue tree, with an account in each partition. */
public final class Queue {
    /** Why a queue exists. Only declared ones outlast their applications. */
    public enum Origin {
        DECLARED,
        CREATED,
        DRAINING
    }

    private final QueueSpec spec;
    private final Origin origin;
    private final @Nullable Queue parent;
    private final Map<Partition, QueueAccount> accounts = new HashMap<>();

    private final Map<String, QueueRecord.Share> lastShares = new HashMap<>();

    /** Hears when its {@link #record} has changed, or has come to matter. */
    private final Consumer<Queue> onChange;

    /** What a draining queue was in the last plan that had it. */
    private @Nullable QueueRecord former;

    final List<Queue> children = new ArrayList<>();
    final ApplicationCounts counts = new ApplicationCounts();

    Queue(QueueSpec spec, Origin origin, @Nullable Queue parent, Consumer<Queue> onChange) {
        this.spec = spec;
        this.origin = origin;
        this.parent = parent;
        this.onChange = onChange;
    }

    /** A draining queue. */
    Queue(QueueRecord former, Queue parent, Consumer<Queue> onChange) {
        this(former.spec(), Origin.DRAINING, parent, onChange);
        this.former = former;
        lastShares.putAll(former.shares());
    }

    public QueueSpec spec() {
        return spec;
    }

    public QueueKey key() {
        return new QueueKey(path(), origin() == Origin.DRAINING);
    }

    public String path() {
        return spec.path();
    }

    public Origin origin() {
        return origin;
    }

    @Nullable
    Queue parent() {
        return parent;
    }

    /** The live applications here and below. */
    public int applications() {
        return counts.all().submitted();
    }

    /** This queue, and its ancestors up to the root. */
    public Stream<Queue> lineage() {
        return parent == null ? Stream.of(this) : Stream.concat(Stream.of(this), parent.lineage());
    }

    /** Whether neither it nor an ancestor is stopped. */
    public boolean isOpen() {
        return spec.isOpen() && (parent == null || parent.isOpen());
    }

    /** Its own spec and those that it inherits from, nearest first. A draining queue has those of its last plan. */
    public Stream<QueueSpec> inheritance() {
        return former == null ? lineage().map(Queue::spec) : former.lineage().map(QueueRecord::spec);
    }

    public boolean mayUse(String partition) {
        return partition.equals(PartitionView.DEFAULT)
                || inheritance()
                        .map(QueueSpec::partitions)
                        .allMatch(allowed -> allowed.contains(QueueSpec.ANY_PARTITION) || allowed.contains(partition));
    }

    /** The largest container, if this queue or an ancestor says. */
    public Optional<Resources> maximumAllocation() {
        if (former != null) {
            return inheritance()
                    .flatMap(each -> each.maximumAllocation().stream())
                    .findFirst();
        }
        return spec.maximumAllocation().isPresent() || parent == null
                ? spec.maximumAllocation()
                : parent.maximumAllocation();
    }

    /** Notes what the rules have given it of a partition. A share that had nodes says more than a later one without. */
    public void noteShare(String partition, QueueRecord.Share share) {
        QueueRecord.Share last = lastShares.get(partition);
        if (last == null || ((share.hadNodes() || !last.hadNodes()) && !share.equals(last))) {
            lastShares.put(partition, share);
            onChange.accept(this);
        }
    }

    /** Starts from the shares of the same queue in an earlier tree, and so do its ancestors, unless they have had nodes. */
    public void inheritShares(QueueRecord earlier) {
        if (former == null && path().equals(earlier.path()) && !hasHadNodes()) {
            earlier.shares().forEach(this::noteShare);
            if (parent != null) {
                earlier.parent().ifPresent(parent::inheritShares);
            }
        }
    }

    private boolean hasHadNodes() {
        return lastShares.values().stream().anyMatch(QueueRecord.Share::hadNodes);
    }

    /** The share last noted. For a partition that had no nodes, that of the default partition stands in. */
    public Optional<QueueRecord.Share> lastShare(String partition) {
        QueueRecord.Share own = lastShares.get(partition);
        return Optional.ofNullable(own != null && own.hadNodes() ? own : lastShares.get(PartitionView.DEFAULT));
    }

    public QueueRecord record() {
        if (former != null) {
            return former;
        }
        QueueSpec childless = new QueueSpec(
                spec.path(),
                spec.isLeaf(),
                List.of(),
                spec.isOpen(),
                spec.maximumAllocation(),
                spec.partitions(),
                spec.defaultPartition(),
                spec.terms());
        return new QueueRecord(
                childless,
                origin == Origin.DECLARED,
                Map.copyOf(lastShares),
                Optional.ofNullable(parent).map(Queue::record));
    }

    public QueueAccount account(Partition partition) {
        return Objects.requireNonNull(accounts.get(partition));
    }

    /** Opens accounts for this queue and all below it. The parent must have one. */
    void openAccounts(Partition partition) {
        accounts.put(partition, new QueueAccount(this, partition, parent == null ? null : parent.account(partition)));
        children.forEach(child -> child.openAccounts(partition));
    }

    void closeAccounts(Partition partition) {
        accounts.remove(partition);
        children.forEach(child -> child.closeAccounts(partition));
    }

    /** Takes over the accounts of a leaf whose tree is being discarded. This one must be empty. */
    void takeOver(Queue former) {
        lineage().forEach(queue -> queue.counts.add(former.counts));
        accounts.forEach((partition, account) -> account.takeOver(former.account(partition)));
    }

    void count(Application application, int submitted, int started) {
        if (applications() == 0) {
            onChange.accept(this);
        }
        lineage().forEach(queue -> queue.counts.count(application.user(), submitted, started));
    }

    /** Counts an application in or, with a sign of -1, out. */
    void count(Application application, int sign) {
        count(application, sign, application.hasStarted ? sign : 0);
    }
}
