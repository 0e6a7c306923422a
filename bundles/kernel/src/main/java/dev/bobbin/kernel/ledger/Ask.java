package dev.bobbin.kernel.ledger;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.GangView;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.time.Timers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of an application's table that share a priority and a request id. It is in a lane while its count is positive. */
public final class Ask implements AskView {
    static final Comparator<Ask> MOST_URGENT_FIRST = (left, right) -> {
        int order = Integer.compare(left.key.priority, right.key.priority);
        order = order != 0 ? order : Long.compare(left.key.requestId, right.key.requestId);
        return order != 0 ? order : Long.compare(left.serial, right.serial);
    };

    /** The order within a leaf. */
    static final Comparator<Ask> FIRST_IN_LINE = (left, right) -> left.account == right.account
            ? MOST_URGENT_FIRST.compare(left, right)
            : left.account.line.place.compareTo(right.account.line.place);

    /** What tells an application's asks apart. Only scheduling requests have terms. */
    record Key(
            int priority,
            long requestId,
            boolean isMaster,
            @Nullable Terms terms) {}

    record Terms(Resources size, Set<String> tags, Constraint constraint) {}

    private final Application owner;
    private final long serial;

    final Key key;
    final Preferences preferences = new Preferences();
    final List<Node> reservations = new ArrayList<>(0);
    ApplicationAccount account;
    Footprint footprint = Footprint.NONE;
    Set<String> tags = Set.of();
    int count;
    int claims;

    @Nullable
    Lane lane;
    /** Why this ask alone is out of line, unless that is for a limit. */
    @Nullable
    Refusal refusal;

    /** The asks with which a limit has refused it. */
    @Nullable
    AskGroup group;

    @Nullable
    Gang gang;

    long writtenAt;

    /** When it last went from wanting nothing to wanting something. */
    long openedAt;

    private long missingSince = Timers.NEVER;
    private long retryAt;
    private long shunningSince = Timers.NEVER;
    private boolean takesShunnedNodes;

    Ask(Application owner, Key key, ApplicationAccount account) {
        this.owner = owner;
        this.serial = owner.nextAskSerial();
        this.key = key;
        this.account = account;
    }

    Lane lane() {
        return Objects.requireNonNull(lane);
    }

    /** Lets the other asks of its shape borrow first. */
    public void goToBackOfLane() {
        lane().asks.remove(this);
        lane().asks.add(this);
    }

    /** Whether it has a place among its application's asks in its lane. */
    public boolean isInLine() {
        return lane != null && account.line.contains(this);
    }

    /** Whether it is out of its lane's order: refused, or behind another of its group. */
    public boolean isSetAside() {
        return refusal != null || (group != null && group.next != this);
    }

    /** The obstacle, unless that is to its whole lane. */
    @Nullable
    Refusal ownRefusal() {
        return group != null && group.refuses(this) ? group.refusal : refusal;
    }

    public Application owner() {
        return owner;
    }

    public Partition partition() {
        return account.partition();
    }

    public Locality localityOf(Node node) {
        return localityOf(node, ConstraintEvaluator.ACTUAL);
    }

    public Locality localityOf(Node node, ConstraintEvaluator evaluator) {
        return owner.avoids(node) || (key.terms != null && !evaluator.hold(key.terms.constraint, owner, node))
                ? Locality.FORBIDDEN
                : preferences.localityOf(node);
    }

    /** Whether it is a scheduling request, for which the placement handler finds nodes. */
    public boolean isRequest() {
        return key.terms != null;
    }

    public Constraint constraint() {
        return key.terms == null ? Constraint.none() : key.terms.constraint;
    }

    /** The gang of which it is part, while it waits. */
    public @Nullable Gang gangOrNull() {
        return gang;
    }

    @Override
    public Optional<GangView> gang() {
        return Optional.ofNullable(gang);
    }

    @Override
    public long askedAt() {
        return openedAt;
    }

    /** When it was sent, or a scheduling request of its application was last served. */
    public long waitingSince() {
        return Math.max(writtenAt, owner.requestServedAt);
    }

    /** Whether a container of it may go on a node once there is room. */
    public boolean admits(Node node) {
        return node.isUsable()
                && !node.isLate()
                && node.partition() == partition()
                && localityOf(node) != Locality.FORBIDDEN
                && (takesShunnedNodes || !shuns(node));
    }

    /** Whether it is a master's, and would rather wait for another node because launches have failed on this one. */
    public boolean shuns(Node node) {
        return key.isMaster
                && (node.avoidance().includesMastersOf(owner.user())
                        || owner.failedMasters().hosts().contains(node.id().host()));
    }

    /** When it first found room only on nodes that it shuns, which is now unless it already had. */
    public long shunningSince(long now) {
        shunningSince = Math.min(shunningSince, now);
        return shunningSince;
    }

    /** Says whether it {@link #admits} the nodes that it shuns. */
    public void takeShunnedNodes(boolean takes) {
        takesShunnedNodes = takes;
    }

    @Override
    public boolean fitsOn(NodeView view) {
        return view instanceof Node node
                && admits(node)
                && partition().enforcement().hasRoom(node, footprint);
    }

    /** The hosts and racks that it prefers. */
    public Set<String> locations() {
        return preferences.locations();
    }

    /** What is left of it, as rows of its application's table. */
    public Stream<AskRow> rows() {
        return preferences.rows(new AskRow(
                key.priority,
                key.requestId,
                AskRow.ANYWHERE,
                shape(),
                count,
                true,
                Optional.of(partition().name()),
                tags,
                Optional.ofNullable(key.terms).map(Terms::constraint)));
    }

    /** When it began to find no room on its preferred hosts, which is now unless it already had. */
    public long missingSince(long now) {
        missingSince = Math.min(missingSince, now);
        return missingSince;
    }

    void resetLocalityDelay() {
        missingSince = Timers.NEVER;
    }

    /** Notes that a timer will retry it, and returns whether none was set for that time. */
    public boolean planRetry(long at) {
        boolean isNew = at != retryAt;
        retryAt = at;
        return isNew;
    }

    @Override
    public int reservations() {
        return reservations.size();
    }

    public List<Node> reservedNodes() {
        return List.copyOf(reservations);
    }

    @Override
    public int claims() {
        return claims;
    }

    @Override
    public ApplicationAccount application() {
        return account;
    }

    @Override
    public Resources shape() {
        return footprint.shape();
    }

    @Override
    public GpuNeeds gpuNeeds() {
        return footprint.needs();
    }

    public Footprint footprint() {
        return footprint;
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public int priority() {
        return key.priority;
    }

    @Override
    public boolean isMaster() {
        return key.isMaster;
    }

    @Override
    public Set<String> tags() {
        return tags;
    }

    @Override
    public int preferredLocations() {
        return preferences.locations().size();
    }

    @Override
    public Optional<Refusal> obstacle() {
        Refusal own = ownRefusal();
        if (own != null || lane == null) {
            return Optional.ofNullable(own);
        }
        Refusal blockage = account.queue().line.blockage(lane);
        return Optional.ofNullable(blockage != null ? blockage : lane.closure);
    }
}
