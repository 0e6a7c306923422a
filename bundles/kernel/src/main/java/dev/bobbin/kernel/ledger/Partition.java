package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.HoldView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A set of nodes, with the queue accounts and the line of asks that go with it. */
public final class Partition implements PartitionView {
    /** It says which tree it is of, because an abandoned thread may still store a stale one. */
    private record Leaves(int treeVersion, List<QueueAccount> accounts) {}

    /** A division visits every queue and application, which is too much for each container that ends on a draining node. */
    private static final long MAX_DRIFT_MILLIS = 1000;

    /** From this size on, a division also lags behind nodes that come and go, until the total has moved by a hundredth. */
    private static final int MANY_NODES = 1000;

    private final String name;
    private final Ledger ledger;
    private final NodeTable nodeTable = new NodeTable();
    private final Line line = new Line();
    private final ShapeHistory history =
            new ShapeHistory(() -> nodeTable.nodes().size());
    private final Gangs gangs = new Gangs();
    private Resources total = Resources.NONE;
    private Resources awaited = Resources.NONE;
    private int awaitedNodes;
    private @Nullable QueueAccount root;
    private @Nullable Hold hold;
    private long wakeAt;
    private Timers.Timer wake = Timers.Timer.NONE;
    private int treeVersion;
    private Leaves leaves = new Leaves(-1, List.of());
    private boolean entitlementsAreStale = true;
    private Resources entitledTotal = Resources.NONE;
    private long entitledAt;

    final StaleRanks staleRanks = new StaleRanks();

    /** The nodes that hold borrowed containers, and how many each does. */
    final Map<Node, Integer> loans = new LinkedHashMap<>();

    boolean isExclusive = true;

    /** Whether its label has been removed. */
    boolean isClosed;

    private @Nullable ApplicationAccount lastViewed;

    Partition(String name, Ledger ledger) {
        this.name = name;
        this.ledger = ledger;
    }

    void setRoot(QueueAccount newRoot) {
        root = newRoot;
        queuesChanged();
    }

    void queuesChanged() {
        treeVersion++;
        entitlementsAreStale = true;
    }

    void add(Node node) {
        nodeTable.add(node);
        recount(node);
    }

    void remove(Node node) {
        nodeTable.remove(node);
        count(node, Resources.NONE);
        nodeChanged();
    }

    /** Brings a node's part in the total up to date. */
    void recount(Node node) {
        count(node, node.offered());
        nodeChanged();
    }

    /** Counts a node that has yet to report in the total or, with a sign of -1, takes it out. */
    public void await(Resources capacity, int sign) {
        awaitedNodes += sign;
        awaited = awaited.plusTimes(capacity, sign);
        total = total.plusTimes(capacity, sign);
        nodeChanged();
    }

    /** The part of the total that is on nodes which have yet to report. */
    public Resources awaited() {
        return awaited;
    }

    private void nodeChanged() {
        entitlementsAreStale |= nodeTable.nodes().size() + awaitedNodes < MANY_NODES
                || !total.max(entitledTotal).scale(0.99).fitsIn(total.min(entitledTotal));
    }

    /** Sets a node's part in the total. Unlike {@link #recount}, this lets the entitlements lag behind. */
    void count(Node node, Resources amount) {
        total = total.minus(node.counted).plus(amount);
        node.counted = amount;
    }

    /** Whether the tree or the nodes have changed since the last call of {@link #entitled}, or the total has drifted for too long. */
    public boolean entitlementsAreStale() {
        return entitlementsAreStale || (!total.equals(entitledTotal) && now() - entitledAt >= MAX_DRIFT_MILLIS);
    }

    /** Has the next division wait no longer for a total that has drifted. */
    public void endDrift() {
        entitlementsAreStale |= !total.equals(entitledTotal);
    }

    /** Notes that entitlements have changed, and voids what depends on them. An application's rank depends only on the total. */
    public void divided() {
        reconsider(!total.equals(entitledTotal));
        entitled();
    }

    /** Notes that entitlements are up to date. */
    void entitled() {
        entitlementsAreStale = false;
        entitledTotal = total;
        entitledAt = now();
    }

    /** Voids every rank, every refusal, and the scheduler's wish to be woken. */
    public void reconsider() {
        reconsider(true);
    }

    private void reconsider(boolean ranksApplications) {
        wakeAt(0, Timers.Timer.NONE);
        root().subtree().forEach(queue -> {
            queue.touch();
            if (ranksApplications) {
                staleRanks.touchApplications(queue);
            }
        });
        retryAll();
    }

    /** Puts every refused ask back in line. */
    public void retryAll() {
        replanHold();
        line.retryAll(root());
    }

    /** Has the kernel's own hold planned afresh at the next review. */
    void replanHold() {
        if (hold != null) {
            hold.replanAt = 0;
        }
    }

    /** Brings the order of the line up to date for up to so many applications, and returns whether that was all. */
    public boolean rerank(Ranks ranks, int most) {
        return staleRanks.refresh(ranks, context(), most);
    }

    LedgerContext context() {
        return ledger.context;
    }

    /** The partition in which its loans were asked for. */
    Partition home() {
        return ledger.defaultPartition();
    }

    ServiceTable service() {
        return ledger.service();
    }

    public Enforcement enforcement() {
        return ledger.enforcement();
    }

    /** Whether its nodes refuse work for other partitions, as the default partition's do. */
    public boolean isExclusive() {
        return isExclusive;
    }

    /** Its nodes that hold unlabelled work. */
    public List<Node> lentNodes() {
        return List.copyOf(loans.keySet());
    }

    public int loansOn(Node node) {
        return loans.getOrDefault(node, 0);
    }

    /** The distinct sizes of the nodes that are of the right sort for a shape. */
    public Set<Resources> capacitiesFor(Resources shape) {
        return enforcement().types().gpus().fraction(shape) > 0
                ? nodeTable.sharingCapacities()
                : nodeTable.capacities();
    }

    public ResourceTypes types() {
        return enforcement().types();
    }

    public Gangs gangs() {
        return gangs;
    }

    /** There is one at most, so no two asks can each keep what the other needs. */
    public @Nullable Hold holdOrNull() {
        return hold;
    }

    public @Nullable Gang holdingGang() {
        return hold == null ? null : hold.gang();
    }

    /** Whether a hold stands that the kernel has chosen, and of which it lends nothing. */
    boolean keepsRoomByDefault() {
        return hold != null && !hold.isProposed();
    }

    /** What no gang can be granted on: all that is used, and the free room that the kernel's own hold keeps. */
    public Resources taken() {
        Resources used = root().used().plus(root().borrowed());
        return hold == null || hold.isProposed() ? used : used.plus(hold.idleRoom());
    }

    /** Ends the hold of a gang that waits no more. After a proposed one, the scheduler chooses among all asks again. */
    void endHold() {
        boolean wasDefault = keepsRoomByDefault();
        hold(null);
        if (wasDefault) {
            line.retryAllButGangs(root());
        } else {
            retryAll();
        }
    }

    public void hold(@Nullable Hold next) {
        if (hold != null) {
            hold.timer.cancel();
        }
        hold = next;
    }

    @Override
    public Optional<HoldView> hold() {
        return hold != null && hold.isProposed() ? Optional.of(hold) : Optional.empty();
    }

    /** Until when the scheduler places nothing on purpose. */
    public long wakeAt() {
        return wakeAt;
    }

    public void wakeAt(long time, Timers.Timer timer) {
        wake.cancel();
        wake = timer;
        wakeAt = time;
    }

    public NodeTable nodeTable() {
        return nodeTable;
    }

    public Line line() {
        return line;
    }

    public ShapeHistory history() {
        return history;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Resources total() {
        return total;
    }

    @Override
    public QueueAccount root() {
        return Objects.requireNonNull(root);
    }

    @Override
    public List<QueueAccount> leaves() {
        Leaves known = leaves;
        int version = treeVersion;
        if (known.treeVersion != version) {
            Stream<QueueAccount> all = root().subtree();
            known = new Leaves(
                    version, all.filter(each -> each.queue().spec().isLeaf()).toList());
            leaves = known;
        }
        return known.accounts;
    }

    @Override
    public Collection<Node> nodes() {
        context().checkThread();
        return nodeTable.nodes();
    }

    @Override
    public double share(Resources part, Resources whole) {
        return context().share(part, whole);
    }

    @Override
    public String calculator() {
        return context().calculator();
    }

    @Override
    public Duration halfLife() {
        return context().halfLife();
    }

    @Override
    public long now() {
        return context().now();
    }

    /** Notes the application that a policy is looking at, in case it throws. */
    public void view(@Nullable ApplicationAccount application) {
        lastViewed = application;
    }

    public @Nullable ApplicationAccount lastViewed() {
        return lastViewed;
    }
}
