package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The asks of a partition that are worth trying, in the scheduler's order.
 *
 * <p>A refusal takes out of line all that it applies to, until the event that could overturn it: lack of room closes a
 * shape's lane, a queue's maximum blocks the lane in that queue, and anything else sets the one ask aside. So a full
 * cluster costs nothing to schedule, and a container's end does not touch the applications that wait for it.
 */
public final class Line {
    /** For each so many asks that the rules hold back in one set, its retry waits for one more review. */
    private static final int RETRIES_PER_REVIEW = 2000;

    /** Of the gangs that wait behind the kernel's hold, so many asks are put back at a review, in turn. */
    private static final int GANG_RETRIES_PER_REVIEW = 4;

    private final Lanes lanes = new Lanes();
    /** Asks for which there is room, but not where they want it, with the worst locality that they would take. */
    private final Map<Ask, Locality> awaitingNode = new LinkedHashMap<>();

    /** The asks of gangs for which the free room does not add up, with what each gang needs in all. */
    private final Map<Ask, Resources> awaitingTotal = new LinkedHashMap<>();

    /** The asks that a limit on running applications has refused. */
    private final Set<Ask> unstarted = new LinkedHashSet<>();

    private boolean hasChanged;
    private boolean hasRoomCome;
    /** Whether the scheduler has come to the end of the line since a review last put refused asks back. */
    private boolean isCaughtUp = true;

    private long reviews;
    private long grants;
    private long entries;
    private int waiting;
    private long otherChanges;

    void enter(Ask ask) {
        Lane lane = lanes.of(ask.footprint());
        lane.asks.add(ask);
        entries++;
        waiting++;
        ask.lane = lane;
        queueUp(ask, lane);
    }

    void leave(Ask ask) {
        waiting--;
        retry(ask);
        Lane lane = ask.lane();
        stepOut(ask, lane);
        ask.lane = null;
        lane.asks.remove(ask);
        if (lane.asks.isEmpty()) {
            lanes.remove(lane);
        }
    }

    private void queueUp(Ask ask, Lane lane) {
        ApplicationAccount application = ask.application();
        LaneEntry entry = application.entries.get(lane);
        if (entry == null) {
            entry = new LaneEntry(application, lane);
            application.entries.put(lane, entry);
            application.queue().line.add(entry);
        }
        entry.asks.add(ask);
        hasChanged = true;
    }

    private static void stepOut(Ask ask, Lane lane) {
        ApplicationAccount application = ask.application();
        LaneEntry entry = Objects.requireNonNull(application.entries.get(lane));
        entry.asks.remove(ask);
        if (entry.asks.isEmpty()) {
            application.entries.remove(lane);
            application.queue().line.remove(entry);
        }
    }

    /** The first ask at or below a queue. */
    @Nullable
    Ask first(QueueAccount from) {
        return first(from, lanes.open);
    }

    /** See {@link QueueView#overtakenAsk}. */
    @Nullable
    Ask overtaken(QueueAccount from) {
        BitSet overtaken = new BitSet();
        lanes.shortOfRoom().filter(lane -> grants > lane.closedAt).forEach(lane -> overtaken.set(lane.id));
        Ask next = overtaken.isEmpty() ? null : first(from, lanes.ids);
        if (next == null || overtaken.get(next.lane().id)) {
            return next;
        }
        Ask behind = first(next.application().queue(), overtaken);
        if (behind == null) {
            return null;
        }
        ApplicationAccount account = behind.application();
        return account.reserved().isNone() && account.used().equals(account.usedByMasters()) ? behind : null;
    }

    private @Nullable Ask first(QueueAccount from, BitSet among) {
        BitSet usable = new BitSet(among.length());
        usable.or(among);

        for (QueueAccount queue = from; queue != null; queue = queue.above()) {
            usable.and(queue.line.offered);
        }
        QueueAccount queue = from;
        while (!queue.children.isEmpty()) {
            queue = bestChild(queue, usable);
            if (queue == null) {
                return null;
            }
            usable.and(queue.line.offered);
        }
        return queue.line.first(usable);
    }

    private static @Nullable QueueAccount bestChild(QueueAccount parent, BitSet usable) {
        QueueAccount best = null;
        for (QueueAccount child : parent.children) {
            if (child.line.offered.intersects(usable) && (best == null || child.rank.compareTo(best.rank) < 0)) {
                best = child;
            }
        }
        return best;
    }

    /** Whether something is in line, and something has changed since the scheduler last gave up on it. */
    public boolean needsTurn(QueueAccount root) {
        return hasChanged && root.line.offered.intersects(lanes.open);
    }

    /** Notes that the scheduler needs no turn. */
    public void caughtUp() {
        isCaughtUp = true;
    }

    /** How many containers the partition has ever been granted. */
    public long grants() {
        return grants;
    }

    /** How many asks wait, in line or not. */
    public int waiting() {
        return waiting;
    }

    /** How many asks have ever begun to wait. */
    public long entries() {
        return entries;
    }

    /** Rises whenever an ask begins to wait, room comes free, or an application's rank changes. */
    public long changes() {
        return entries + otherChanges;
    }

    void reordered() {
        otherChanges++;
    }

    /** Every shape that is waited for. */
    public List<Lane> lanes() {
        return lanes.all();
    }

    /** Whether any shape waits for room which can come. */
    public boolean isShortOfRoom() {
        return lanes.shortOfRoom().findAny().isPresent();
    }

    /** Gives the scheduler no turn until something changes. */
    public void markIdle() {
        hasChanged = false;
    }

    /** Takes an ask's shape out of line until a node has room for it. Returns whether that changed the line. */
    public boolean closeLane(Ask ask, Refusal refusal) {
        return lanes.close(ask.lane(), refusal, ask.partition());
    }

    /** Takes an ask's shape out of line in one queue, until its usage falls. Returns whether that changed the line. */
    public boolean blockLane(Ask ask, QueueAccount queue, Refusal refusal) {
        return queue.line.block(ask.lane(), refusal);
    }

    /** Takes an ask out of line until usage in its leaf falls. Returns whether that changed the line. */
    public boolean awaitLimit(Ask ask, Refusal refusal) {
        QueueAccount leaf = ask.application().queue();
        boolean wasInLine = ask.refusal == null;
        if (wasInLine && leaf.line.hasGrown) {
            // A user's limit can rise with the others' usage. Waiting for the next refusal keeps that cheap to notice.
            limitsEased(leaf);
        }
        setAside(ask, refusal);
        boolean countsApplications = refusal.reason() == Refusal.Reason.QUEUE_APPLICATION_LIMIT
                || refusal.reason() == Refusal.Reason.USER_APPLICATION_LIMIT;
        (countsApplications ? unstarted : limitedLike(ask)).add(ask);
        return wasInLine;
    }

    /** Takes an ask out of line until a node that is local enough has room. Returns whether that changed the line. */
    public boolean awaitNode(Ask ask, Refusal refusal, Locality worst) {
        boolean wasInLine = setAside(ask, refusal);
        awaitingNode.put(ask, worst);
        return wasInLine;
    }

    /** Takes a gang's ask out of line until the free room adds up to a total. Returns whether that changed the line. */
    public boolean awaitTotal(Ask ask, Refusal refusal, Resources total) {
        boolean wasInLine = setAside(ask, refusal);
        awaitingTotal.put(ask, total);
        return wasInLine;
    }

    private boolean setAside(Ask ask, Refusal refusal) {
        boolean wasInLine = ask.refusal == null;
        if (wasInLine) {
            stepOut(ask, ask.lane());
        } else {
            stopWaiting(ask);
        }
        ask.refusal = refusal;
        return wasInLine;
    }

    private void stopWaiting(Ask ask) {
        awaitingNode.remove(ask);
        awaitingTotal.remove(ask);
        unstarted.remove(ask);
        limitedLike(ask).remove(ask);
    }

    private static Set<Ask> limitedLike(Ask ask) {
        QueueLine leaf = ask.application().queue().line;
        return ask.isMaster() ? leaf.limitedMasters : leaf.limited;
    }

    /** Puts an ask back in line if it has been set aside. */
    public void retry(Ask ask) {
        if (ask.refusal != null) {
            ask.refusal = null;
            stopWaiting(ask);
            queueUp(ask, ask.lane());
        }
    }

    private void retry(Collection<Ask> asks) {
        if (!asks.isEmpty()) {
            List.copyOf(asks).forEach(this::retry);
        }
    }

    void roomFreed(Node node) {
        Enforcement enforcement = node.partition().enforcement();
        hasChanged = true;
        hasRoomCome = true;
        otherChanges++;
        lanes.reopenFor(node);
        if (!awaitingNode.isEmpty()) {
            retry(awaitingNode.entrySet().stream()
                    .filter(waiting ->
                            enforcement.hasRoom(node, waiting.getKey().footprint())
                                    && waiting.getKey().localityOf(node).isWithin(waiting.getValue()))
                    .map(Map.Entry::getKey)
                    .toList());
        }
    }

    /** Puts back the gangs for which enough has come free. It is not done for each node, since a hold frees room only to take it again. */
    public void retryGangsThatAddUp(Partition partition) {
        if (hasRoomCome && !awaitingTotal.isEmpty()) {
            Resources taken = partition.taken();
            retry(awaitingTotal.entrySet().stream()
                    .filter(waiting -> partition.enforcement().fitsNode(taken, waiting.getValue(), partition.total()))
                    .map(Map.Entry::getKey)
                    .toList());
        }
        hasRoomCome = false;
    }

    void usageFell(QueueAccount leaf, boolean master) {
        for (QueueAccount queue = leaf; queue != null; queue = queue.above()) {
            queue.line.unblockAll();
        }
        limitsEased(leaf);
        if (master) {
            retry(leaf.line.limitedMasters);
        }
    }

    void usageRose(QueueAccount leaf) {
        grants++;
        leaf.line.hasGrown = !leaf.line.limited.isEmpty();
    }

    void limitsEased(QueueAccount leaf) {
        leaf.line.hasGrown = false;
        retry(leaf.line.limited);
    }

    void retryUnstarted() {
        retry(unstarted);
    }

    /**
     * Puts refused asks back, since a plugin's rule may depend on more than the kernel knows to watch. Not before the last
     * lot is through, or a slow machine would never reach the asks behind them.
     */
    public void review(QueueAccount root) {
        if (isCaughtUp) {
            isCaughtUp = false;
            reviews++;
            retryAll(root, held -> reviews % (1 + held.size() / RETRIES_PER_REVIEW) == 0);
            int gangs = root.partition().keepsRoomByDefault() ? GANG_RETRIES_PER_REVIEW : Integer.MAX_VALUE;
            retry(awaitingTotal.keySet().stream().limit(gangs).toList());
        }
    }

    void retryAll(QueueAccount root) {
        retryAllButGangs(root);
        retry(awaitingTotal.keySet());
    }

    /** Leaves out the gangs for which the free room does not add up. */
    void retryAllButGangs(QueueAccount root) {
        retryAll(root, held -> true);
    }

    private void retryAll(QueueAccount root, Predicate<Set<Ask>> isDue) {
        Consumer<Set<Ask>> retryIfDue = held -> retry(isDue.test(held) ? held : Set.of());
        retryIfDue.accept(unstarted);
        hasChanged = true;
        lanes.reopenAll();
        retry(awaitingNode.keySet());
        root.subtree().forEach(queue -> {
            queue.line.unblockAll();
            retryIfDue.accept(queue.line.limited);
            retryIfDue.accept(queue.line.limitedMasters);
        });
    }
}
