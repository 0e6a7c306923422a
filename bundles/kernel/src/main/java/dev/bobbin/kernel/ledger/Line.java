package dev.bobbin.kernel.ledger;

import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The asks of a partition that are worth trying, in the scheduler's order.
 *
 * <p>A refusal takes out of line all that it applies to, until the event that could overturn it: lack of room closes a
 * shape's lane, a queue's maximum blocks the lane in that queue, a limit stops the asks of one kind, and anything else sets the one ask aside. So a full
 * cluster costs nothing to schedule, and a container's end does not touch the applications that wait for it.
 */
public final class Line {
    /** For each so many groups of asks that the rules hold back in one set, its retry waits for one more review. */
    private static final int RETRIES_PER_REVIEW = 2000;

    /** Of the gangs that wait behind the kernel's hold, so many asks are put back at a review, in turn. */
    private static final int GANG_RETRIES_PER_REVIEW = 4;

    private final Lanes lanes = new Lanes();
    private final NodeWaits awaitingNode = new NodeWaits();

    /** The asks of gangs for which the free room does not add up, with what each gang needs in all. */
    private final Map<Ask, Resources> awaitingTotal = new LinkedHashMap<>();

    final LimitedAsks limited = new LimitedAsks(this);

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
        queueUp(ask);
    }

    void leave(Ask ask) {
        waiting--;
        retry(ask);
        Lane lane = ask.lane();
        stepOut(ask);
        ask.lane = null;
        lane.asks.remove(ask);
        if (lane.asks.isEmpty()) {
            lanes.remove(lane);
        }
    }

    void queueUp(Ask ask) {
        ask.application().line.add(ask);
        hasChanged = true;
    }

    static void stepOut(Ask ask) {
        ask.application().line.remove(ask);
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
        Account best = from.line.members.first(usable);
        while (best instanceof QueueAccount queue) {
            usable.and(queue.line.offered);
            best = queue.line.members.first(usable);
        }
        return best instanceof ApplicationAccount application ? application.line.first(usable) : null;
    }

    /** Whether something is in line, and something has changed since the scheduler last gave up on it. */
    public boolean needsTurn(QueueAccount root) {
        return hasChanged && root.line.offered.intersects(lanes.open);
    }

    /** Notes that the scheduler needs no turn. */
    public void caughtUp() {
        isCaughtUp = true;
        limited.reachedEnd();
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

    void reorder(ApplicationAccount application, Rank rank) {
        RankOrder.Place<Account> place = application.line.place;
        if (rank.compareTo(place.rank()) != 0) {
            otherChanges++;
            List<Ask> refused = limited.unsort(application);
            application.queue().line.members.reorder(place, rank);
            refused.forEach(LimitedAsks::sortIn);
        }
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
        limited.reached(ask);
        return lanes.close(ask.lane(), refusal, ask.partition());
    }

    /** Takes an ask's shape out of line in one queue, until its usage falls. Returns whether that changed the line. */
    public boolean blockLane(Ask ask, QueueAccount queue, Refusal refusal) {
        limited.reached(ask);
        return queue.line.block(ask.lane(), refusal);
    }

    /**
     * Takes an ask out of line until usage in its leaf falls. Returns whether that changed the line.
     *
     * @param isByKind whether the refusal holds for other asks too, as {@link QueueRules#limitsByKind} says
     */
    public boolean awaitLimit(Ask ask, Refusal refusal, boolean isByKind) {
        return limited.refuse(ask, refusal, isByKind);
    }

    /** Takes an ask out of line until a node that is local enough has room. Returns whether that changed the line. */
    public boolean awaitNode(Ask ask, Refusal refusal, Locality worst) {
        boolean wasInLine = setAside(ask, refusal);
        awaitingNode.add(ask, worst);
        return wasInLine;
    }

    /** Takes a gang's ask out of line until the free room adds up to a total. Returns whether that changed the line. */
    public boolean awaitTotal(Ask ask, Refusal refusal, Resources total) {
        boolean wasInLine = setAside(ask, refusal);
        awaitingTotal.put(ask, total);
        return wasInLine;
    }

    private boolean setAside(Ask ask, Refusal refusal) {
        boolean wasInLine = ask.ownRefusal() == null;
        limited.reached(ask);
        if (ask.refusal == null) {
            retry(ask);
            stepOut(ask);
        } else {
            stopWaiting(ask);
        }
        ask.refusal = refusal;
        return wasInLine;
    }

    private void stopWaiting(Ask ask) {
        awaitingNode.remove(ask);
        awaitingTotal.remove(ask);
    }

    /** Puts an ask back in line if it has been set aside. */
    public void retry(Ask ask) {
        if (ask.group != null) {
            limited.retry(ask);
        } else if (ask.refusal != null) {
            ask.refusal = null;
            stopWaiting(ask);
            queueUp(ask);
        }
    }

    private void retry(Collection<Ask> asks) {
        if (!asks.isEmpty()) {
            List.copyOf(asks).forEach(this::retry);
        }
    }

    void roomFreed(Node node) {
        hasChanged = true;
        hasRoomCome = true;
        otherChanges++;
        lanes.reopenFor(node);
        retry(awaitingNode.suitedBy(node));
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
        limited.eased(leaf.line);
        if (master) {
            limited.retry(leaf.line.limitedMasters);
        }
    }

    void granted(Ask ask) {
        grants++;
        limited.reached(ask);
        QueueLine leaf = ask.application().queue().line;
        leaf.hasGrown = !leaf.limited.isEmpty();
    }

    void retryUnstarted() {
        limited.retry(limited.unstarted);
    }

    /**
     * Puts refused asks back, since a plugin's rule may depend on more than the kernel knows to watch. Not before the last
     * lot is through, or a slow machine would never reach the asks behind them.
     */
    public void review(QueueAccount root) {
        if (isCaughtUp) {
            isCaughtUp = false;
            reviews++;
            retryAll(
                    root,
                    awaitingNode.dueAtReview(root.partition()),
                    held -> reviews % (1 + held.size() / RETRIES_PER_REVIEW) == 0);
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
        retryAll(root, awaitingNode.all(), held -> true);
    }

    private void retryAll(QueueAccount root, Collection<Ask> forNodes, Predicate<Set<AskGroup>> isDue) {
        Consumer<Set<AskGroup>> retryIfDue = held -> limited.retry(isDue.test(held) ? held : Set.of());
        retryIfDue.accept(limited.unstarted);
        hasChanged = true;
        lanes.reopenAll();
        retry(forNodes);
        root.subtree().forEach(queue -> {
            queue.line.unblockAll();
            retryIfDue.accept(queue.line.limited);
            retryIfDue.accept(queue.line.limitedMasters);
        });
    }
}
