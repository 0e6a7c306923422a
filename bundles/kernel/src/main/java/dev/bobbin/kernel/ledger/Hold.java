package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.api.view.HoldView;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The room that a partition keeps for a gang, on nodes and within limits, or for one container. Each placement is a reservation. */
public final class Hold implements HoldView {
    /**
     * Where an ask can start, and when.
     *
     * @param start empty if that is unknown
     * @param leaving the partition's containers that are expected to have ended by then
     */
    public record Plan(List<Placement> placements, OptionalLong start, List<Container> leaving) {}

    private final Ask ask;
    private final @Nullable Gang gang;
    private final Plan plan;
    private final OptionalLong notBefore;
    private final Resources room;
    private final List<Node> nodes;
    private final long madeAt;
    private final long changes;
    private final Map<Account, Resources> leaving = new HashMap<>();
    private @Nullable Map<Application, List<Container>> awaited;

    private Resources idleRoom = Resources.NONE;
    private long idleRoomVersion = -1;

    /** The version of the partition's node table once its room was reserved. */
    public long takenAt;

    /** From when the kernel would choose its nodes differently, although nothing has happened. */
    public long replanAt;

    /** How many reviews have left it as it is. */
    public int reviews;

    /** Gives the kernel a turn when its time comes. */
    public Timers.Timer timer = Timers.Timer.NONE;

    /** The version of the partition's node table at which it was last tried. */
    public long triedAt = -1;

    /** Whether its grant was refused. It gets no second try, since each puts asks back in line whose turns would call for the next. */
    public boolean hasFailed;

    /** Whether it stands aside, as a draft, for an ask that is being backfilled. */
    public boolean isLent;

    /** Only one that the scheduler has proposed has a {@code notBefore}. */
    public Hold(Ask ask, Plan plan, OptionalLong notBefore) {
        this.ask = ask;
        this.gang = ask.gangOrNull();
        this.plan = plan;
        this.notBefore = notBefore;
        this.room = gang == null ? ask.shape() : gang.total();
        this.nodes = plan.placements.stream().map(Hold::nodeOf).distinct().toList();
        this.madeAt = ask.partition().now();
        this.changes = ask.partition().line().changes();
    }

    public static Node nodeOf(Placement placement) {
        return (Node) placement.node().orElseThrow();
    }

    public @Nullable Gang gang() {
        return gang;
    }

    public Plan plan() {
        return plan;
    }

    public List<Node> nodes() {
        return nodes;
    }

    public List<Ask> asks() {
        return gang == null ? List.of(ask) : gang.members();
    }

    public boolean isFor(Ask other) {
        return gang == null ? other == ask : other.gangOrNull() == gang;
    }

    /** Whether the scheduler has proposed it. Otherwise the kernel has chosen it, and lends none of it. */
    public boolean isProposed() {
        return notBefore.isPresent();
    }

    public long notBefore() {
        return notBefore.orElse(0);
    }

    public long madeAt() {
        return madeAt;
    }

    /** Whether nothing has happened that the plan did not know of. */
    public boolean isCurrent() {
        return changes == ask.partition().line().changes();
    }

    /** Whether it is still for all that is wanted, and has lost no reservation. */
    public boolean isIntact() {
        return gang == null
                ? ask.reservations.contains(nodes.get(0)) && !nodes.get(0).isClaimed()
                : gang.containers() == plan.placements.size()
                        && gang.members.stream().allMatch(member -> member.reservations() == member.count());
    }

    /** How much is free on its nodes, and reserved. */
    public Resources idleRoom() {
        long version = ask.partition().nodeTable().version();
        if (version != idleRoomVersion) {
            RunningTotal sum = new RunningTotal();
            for (Node node : nodes) {
                if (node.isUsable() && node.partition() == ask.partition()) {
                    sum.add(node.committedLoad().used().min(node.offered()).minusOrZero(node.used()), 1);
                }
            }
            idleRoom = sum.read();
            idleRoomVersion = version;
        }
        return idleRoom;
    }

    /** Whether it is what keeps an ask from room that is free on one of its nodes. */
    public boolean keepsOut(Ask other) {
        Enforcement enforcement = ask.partition().enforcement();
        return !isLent
                && !isFor(other)
                && nodes.stream()
                        .anyMatch(
                                node -> !node.isLate() && enforcement.fitsBeside(node.load(), other.footprint(), node));
    }

    /** The containers on its nodes that an application has, and that are expected to make way for it. */
    public List<Container> awaited(Application owner) {
        if (awaited == null) {
            awaited = nodes.stream()
                    .flatMap(node -> node.leaving.stream())
                    .collect(Collectors.groupingBy(Container::owner));
        }
        return awaited.getOrDefault(owner, List.of());
    }

    /** How much of an account's limits other work must leave free. What will have ended in time is room to come. */
    public Resources keptIn(Account account) {
        return isCurrent()
                ? room.minusOrZero(leaving.computeIfAbsent(account, unused -> heldBy(account, plan.leaving)))
                : room;
    }

    /** What some containers count for in an account. */
    public static Resources heldBy(Account account, List<Container> containers) {
        RunningTotal sum = new RunningTotal();
        for (Container container : containers) {
            if (!container.isBorrowed() && account.includes(container.application())) {
                sum.add(container.shape(), 1);
            }
        }
        return sum.read();
    }

    @Override
    public Ask ask() {
        return ask;
    }

    @Override
    public Resources room() {
        return room;
    }

    @Override
    public OptionalLong until() {
        return plan.start;
    }

    @Override
    public boolean leavesTimeFor(Duration runTime) {
        return plan.start.isPresent()
                && runTime.compareTo(Duration.ofMillis(
                                plan.start.getAsLong() - ask.partition().now()))
                        <= 0;
    }
}
