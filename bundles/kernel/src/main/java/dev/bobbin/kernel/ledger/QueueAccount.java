package dev.bobbin.kernel.ledger;

import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.Headcount;
import dev.bobbin.api.view.HeldShares;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.WaitKind;
import dev.bobbin.kernel.policy.QueueRecord;
import dev.bobbin.kernel.policy.ServiceRecord;
import dev.bobbin.kernel.protocol.QueueReport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A queue in one partition. */
public final class QueueAccount extends Account implements QueueView {
    private static final Entitlement NOTHING = new Entitlement(Resources.NONE, Resources.NONE, 1);

    private final Queue queue;
    private final Partition partition;
    private final @Nullable QueueAccount parent;
    private Set<ApplicationAccount> applications = new LinkedHashSet<>();
    private Map<String, UserAccount> users = new LinkedHashMap<>();
    private Entitlement entitlement = NOTHING;
    private long childrenVersion;
    private long busyVersion;
    private boolean isBusy;

    final List<QueueAccount> children = new ArrayList<>();
    final QueueLine line;
    LeafUsers leafUsers = new LeafUsers();
    boolean rankIsStale;

    QueueAccount(Queue queue, Partition partition, @Nullable QueueAccount parent) {
        this.queue = queue;
        this.partition = partition;
        this.parent = parent;
        this.line = parent == null
                ? new QueueLine(this, null, 0)
                : new QueueLine(this, parent.line, parent.childrenVersion);
        if (parent != null) {
            parent.children.add(this);
            parent.childrenVersion++;
        }
    }

    /** Removes a child that is empty. */
    void remove(QueueAccount child) {
        children.remove(child);
        line.remove(child.line);
        childrenVersion++;
    }

    UserAccount add(ApplicationAccount application, String userName) {
        applications.add(application);
        UserAccount user = users.computeIfAbsent(userName, name -> new UserAccount(name, this));
        user.applications.add(application);
        return user;
    }

    void takeOver(QueueAccount former) {
        applications = former.applications;
        users = former.users;
        leafUsers = former.leafUsers;
        users.values().forEach(user -> user.queue = this);
        former.carryTo(this, 1);
        line.takeOver(former.line);
    }

    void remove(ApplicationAccount application) {
        application.line.leaveLeaf();
        applications.remove(application);
        application.user().applications.remove(application);
        if (application.user().applications.isEmpty()) {
            users.remove(application.user().name());
        }
    }

    /** This queue and all below it, in tree order. */
    public Stream<QueueAccount> subtree() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(QueueAccount::subtree));
    }

    public QueueReport report() {
        QueueSpec spec = queue.spec();
        QueueReport.State state = queue.isOpen() ? QueueReport.State.RUNNING : QueueReport.State.STOPPED;
        return new QueueReport(
                spec.path(),
                spec.isLeaf(),
                isDraining() ? QueueReport.State.DRAINING : state,
                spec.partitions(),
                spec.defaultPartition(),
                partition.total(),
                queue.mayUse(partition.name()) ? entitlement : NOTHING,
                usage(),
                queue.applications(),
                children.stream().map(QueueAccount::report).toList());
    }

    /** Whether the scheduler last ranked it behind a sibling. */
    public boolean ranksBehind(QueueAccount sibling) {
        return line.rank().compareTo(sibling.line.rank()) > 0;
    }

    public void entitle(Entitlement newEntitlement) {
        entitlement = newEntitlement;
    }

    public Queue queue() {
        return queue;
    }

    @Override
    public String path() {
        return queue.path();
    }

    @Override
    public Partition partition() {
        return partition;
    }

    @Override
    public Optional<QueueAccount> parent() {
        return Optional.ofNullable(parent);
    }

    @Override
    public List<QueueAccount> children() {
        return Collections.unmodifiableList(children);
    }

    @Override
    public long childrenVersion() {
        return childrenVersion;
    }

    @Override
    public long busyVersion() {
        return childrenVersion + busyVersion;
    }

    @Override
    public boolean isDraining() {
        return queue.origin() == Queue.Origin.DRAINING;
    }

    @Override
    public Resources floor() {
        if (!isDraining() || !children.isEmpty()) {
            return Resources.NONE;
        }
        return isPreemptable() ? entitlement.guarantee() : used();
    }

    @Override
    public boolean isPreemptable() {
        return queue.lastShare(partition.name())
                .flatMap(QueueRecord.Share::limits)
                .orElse(QueueLimits.NONE)
                .isPreemptable();
    }

    /** Whether a leaf stays at its {@link #floor} without one more container than those that are warned. */
    public boolean canSpare(Resources shape) {
        Enforcement enforcement = partition.enforcement();
        return !isDraining()
                || enforcement.share(used().minus(warned()).minus(shape), partition.total())
                        >= enforcement.share(floor(), partition.total());
    }

    @Override
    public Entitlement entitlement() {
        return entitlement;
    }

    @Override
    public Collection<ApplicationAccount> applications() {
        return Collections.unmodifiableCollection(applications);
    }

    @Override
    public Collection<UserAccount> users() {
        return Collections.unmodifiableCollection(users.values());
    }

    @Override
    public Optional<UserAccount> user(String name) {
        return Optional.ofNullable(users.get(name));
    }

    @Override
    public Collection<UserAccount> holders() {
        return leafUsers.holders();
    }

    @Override
    public HeldShares heldShares() {
        return leafUsers.shares.read(partition, holders());
    }

    @Override
    public int waitingUsers() {
        return leafUsers.waiting();
    }

    @Override
    public Map<WaitKind, Set<UserAccount>> waits() {
        return leafUsers.waits();
    }

    @Override
    public Optional<AskView> nextAsk() {
        partition.context().checkThread();
        Ask first = partition.line().first(this);
        partition.view(first == null ? null : first.application());
        return Optional.ofNullable(first);
    }

    @Override
    public Optional<AskView> overtakenAsk() {
        return Optional.ofNullable(partition.line().overtaken(this));
    }

    @Override
    public Headcount headcount() {
        return queue.counts.all();
    }

    @Override
    public Headcount headcount(String user) {
        return queue.counts.of(user);
    }

    @Override
    public @Nullable QueueAccount above() {
        return parent;
    }

    @Override
    void touch() {
        partition.staleRanks.touch(this);
        if (parent != null && isBusy != (isWaiting() || holdsAnything())) {
            isBusy = !isBusy;
            parent.busyVersion++;
        }
    }

    @Override
    Optional<ServiceMeter> meter() {
        return partition.service().find(ServiceRecord.Key.ofQueue(partition.name(), path()));
    }
}
