package dev.bobbin.kernel.ledger;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.CompletedRun;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.time.Timers;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The one record of nodes, queues, applications and containers. It checks nothing, and never calls a plugin. */
public final class Ledger {
    private final Map<String, Partition> partitions = new LinkedHashMap<>();
    private final Set<Application> applications = new LinkedHashSet<>();
    private final ReservationTable claims = new ReservationTable();
    private final Map<String, TagCounts> rackTags = new HashMap<>();
    private final Deque<CompletedRun> completed = new ArrayDeque<>();
    private final AskTable asks;
    private final ContainerTable containers;
    private final ServiceTable service;
    private final Drafts drafts = new Drafts();
    final LedgerContext context;
    private Enforcement enforcement;
    private QueueTree queues;
    private @Nullable Predicate<Ask> gate;
    private int nodeCount;
    private long arrivals;
    private long epoch;

    public Ledger(QueueSpec root, Enforcement enforcement, LedgerContext context) {
        this.enforcement = enforcement;
        this.context = context;

        this.asks = new AskTable(claims, context);
        this.service = new ServiceTable(context);
        this.containers = new ContainerTable(this);
        this.queues = new QueueTree(root, List.of());
        partitionNamed(PartitionView.DEFAULT);
    }

    /** Opens the partition unless it exists. */
    public Partition partitionNamed(String name) {
        return partition(name).orElseGet(() -> openPartition(name));
    }

    private Partition openPartition(String name) {
        Partition partition = new Partition(name, this);
        partitions.put(name, partition);
        queues.open(partition);
        partition.setRoot(queues.root().account(partition));
        return partition;
    }

    /** Opens a labelled partition unless it exists, and says whether it lends its nodes from now on. */
    public void declare(String name, boolean isExclusive) {
        partitionNamed(name).isExclusive = isExclusive;
    }

    /** Removes a labelled partition that has no nodes, and in which nothing waits. */
    public void close(Partition partition) {
        partition.isClosed = true;
        partitions.remove(partition.name());
        queues.close(partition);
        for (Application application : applications) {
            application.accounts.remove(partition);
            service.close(application.id(), partition.name());
        }
    }

    public Collection<Partition> partitions() {
        return partitions.values();
    }

    public Optional<Partition> partition(String name) {
        return Optional.ofNullable(partitions.get(name));
    }

    public Partition defaultPartition() {
        return partition(PartitionView.DEFAULT).orElseThrow();
    }

    public AskTable asks() {
        return asks;
    }

    public ContainerTable containers() {
        return containers;
    }

    public ServiceTable service() {
        return service;
    }

    public ReservationTable claims() {
        return claims;
    }

    public Drafts drafts() {
        return drafts;
    }

    public ResourceTypes types() {
        return enforcement.types();
    }

    public Enforcement enforcement() {
        return enforcement;
    }

    public void enforce(Enforcement newEnforcement) {
        enforcement = newEnforcement;
    }

    public QueueTree queues() {
        return queues;
    }

    /** Another ledger with the same declared queues, the nodes that are not draining, and no applications. */
    public Ledger idleCopy() {
        Ledger idle = new Ledger(queues.root().spec(), enforcement, context);
        for (Partition partition : partitions.values()) {
            idle.partitionNamed(partition.name());
            partition.nodes().stream().filter(node -> !node.isDraining).forEach(node -> idle.addNode(node.spec()));
        }
        return idle;
    }

    /** A tree that is not in force yet. */
    public QueueTree draft(QueueSpec root) {
        return new QueueTree(root, partitions.values());
    }

    /** Puts a drafted and entitled tree in force, with the applications of each leaf. No container is visited. */
    public void replaceQueues(QueueTree tree, Map<Queue, List<Application>> arrivals) {
        queues = tree;
        for (Partition partition : partitions.values()) {
            partition.line().limited.dissolve();
            partition.retryAll();
            partition.staleRanks.forgetQueues();
            partition.setRoot(tree.root().account(partition));
            partition.entitled();
        }
        arrivals.forEach(Ledger::attach);
    }

    /** Most leaves go over as a whole, which costs little for each application. */
    private static void attach(Queue leaf, List<Application> arrivals) {
        Queue former = arrivals.get(0).queue;
        if (arrivals.size() == former.applications()
                && arrivals.stream().allMatch(application -> application.queue == former)) {
            leaf.takeOver(former);
            arrivals.forEach(application -> application.queue = leaf);
        } else {
            arrivals.forEach(application -> attach(application, leaf));
        }
    }

    private static void attach(Application application, Queue leaf) {
        application.queue = leaf;
        leaf.count(application, 1);
        application.accounts.forEach((partition, account) -> account.attach(leaf.account(partition)));
    }

    /** Moves an application to another leaf of the tree in force. */
    public void move(Application application, Queue leaf) {
        Queue former = application.queue;
        application.asks().forEach(ask -> ask.partition().line().retry(ask));
        application.accounts.values().forEach(ApplicationAccount::detach);
        former.count(application, -1);
        attach(application, leaf);
        application
                .accounts
                .values()
                .forEach(account -> service.move(account.service, account.userKey(), account.used()));
        queues.prune(former);
        partitions.values().forEach(Partition::retryAll);
    }

    public Node addNode(NodeSpec spec) {
        Node node = supposeNode(spec);
        node.lastReleaseAt = context.now();
        node.partition().add(node);
        claims.roomFreed(node);
        nodeCount++;
        return node;
    }

    /** A node as it would be on joining. It is not entered. */
    public Node supposeNode(NodeSpec spec) {
        return new Node(spec, partitionNamed(spec.partition()), tagsOfRack(spec));
    }

    private TagCounts tagsOfRack(NodeSpec spec) {
        return rackTags.computeIfAbsent(spec.rack(), unused -> new TagCounts());
    }

    /** Changes what is known of a node. Its containers stay, and count in its new partition. */
    public void respecify(Node node, NodeSpec spec) {
        Partition partition = partitionNamed(spec.partition());
        List<Container> moving = partition == node.partition() ? List.of() : List.copyOf(node.containers());
        if (partition != node.partition()) {
            claims.unreserve(node);
        }
        long now = context.now();
        moving.forEach(container -> container.unpost(now));
        node.partition().remove(node);
        node.respecify(spec, partition, tagsOfRack(spec));
        partition.add(node);
        moving.forEach(container -> container.post(now));
        claims.roomFreed(node);
    }

    public void markLate(Node node, boolean isLate) {
        if (node.isLate != isLate) {
            node.isLate = isLate;
            reconsider(node);
        }
    }

    public void markDraining(Node node, boolean isDraining) {
        if (node.isDraining != isDraining) {
            node.isDraining = isDraining;
            node.partition().recount(node);
            reconsider(node);
        }
    }

    public void avoid(Node node, Avoidance avoidance) {
        if (!node.avoidance.equals(avoidance)) {
            node.avoidance = avoidance;
            reconsider(node);
        }
    }

    void reconsider(Node node) {
        node.partition().nodeTable().changed(node.slot);
        claims.roomFreed(node);
    }

    /** Removes a node whose containers have been released. */
    public void removeNode(Node node) {
        claims.unreserve(node);
        node.partition().remove(node);
        nodeCount--;
    }

    /** What all partitions offer. */
    public Resources total() {
        return partitions.values().stream().map(Partition::total).reduce(Resources.NONE, Resources::plus);
    }

    public int nodeCount() {
        return nodeCount;
    }

    public Collection<Application> applications() {
        return Collections.unmodifiableCollection(applications);
    }

    /** Sets the epoch in the ids of the containers of applications admitted from now on. */
    public void setEpoch(long nextEpoch) {
        epoch = nextEpoch;
    }

    /** Has only the asks that pass a test granted, while the ledger lacks containers that may be running. Null ends that. */
    public void gate(@Nullable Predicate<Ask> admits) {
        gate = admits;
    }

    public boolean admits(Ask ask) {
        return gate == null || gate.test(ask);
    }

    /** Whether there is a {@link #gate}. Nothing is then preempted, lent, or judged as starved. */
    public boolean isPartial() {
        return gate != null;
    }

    /** Whether a container was granted by the kernel of an earlier epoch. */
    public boolean predates(ContainerId container) {
        return container.number() >>> ContainerId.EPOCH_SHIFT < epoch;
    }

    public Application admit(ApplicationId id, Applicant applicant, int priority, Queue leaf) {
        Application application = new Application(id, applicant, ++arrivals, priority, leaf, epoch);
        applications.add(application);
        leaf.count(application, 1);
        return application;
    }

    public void prioritise(Application application, int priority) {
        application.priority = priority;
        application.accounts.values().forEach(ApplicationAccount::touch);
    }

    /** Takes the oldest run of which the scheduler has not been told. */
    public @Nullable CompletedRun pollCompleted() {
        return completed.poll();
    }

    /** Removes an application that holds and wants nothing. */
    public void remove(Application application, boolean hasSucceeded) {
        applications.remove(application);
        if (application.workingSince != Timers.NEVER) {
            completed.add(application.completedAt(context.now(), hasSucceeded));
        }
        application.accounts.values().forEach(account -> account.queue().remove(account));
        partitions.keySet().forEach(partition -> service.close(application.id(), partition));
        application.queue.count(application, -1);
        queues.prune(application.queue);
        if (application.hasStarted) {
            // Limits on running applications reach across queues and partitions.
            partitions.values().forEach(partition -> partition.line().retryUnstarted());
        }
    }
}
