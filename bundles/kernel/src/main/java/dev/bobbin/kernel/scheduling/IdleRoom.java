package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Refusal.Reason;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Hold;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.QueueAccount;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Estimates the free room that waiting work could have, once scheduling has come to rest. It tries a bounded sample of the asks. */
record IdleRoom(PlacementProbe probe, Policies policies) {
    /** The most leaves and lanes that are looked into, and the most asks of a lane. */
    private static final int SAMPLE = 16;

    /** The most containers of an ask that are drafted. Where more would fit, the totals tell the rest. */
    private static final int MAX_DRAFTS = 32;

    /** The refusals that are of the scheduler's own making. */
    private static final Set<Reason> BY_CHOICE =
            Set.of(Reason.NOT_PROPOSED, Reason.NODE_FULL, Reason.NODE_FORBIDDEN, Reason.ROOM_HELD);

    /** Whether something waits for room, or for its turn. */
    static boolean isContended(Partition partition) {
        return partition.root().isWaiting()
                && (partition.line().isShortOfRoom()
                        || partition.hold().isPresent()
                        || partition.root().nextAsk().isPresent());
    }

    /** As a part of the partition. */
    double in(Partition partition) {
        QueueAccount root = partition.root();
        if (!root.isWaiting()) {
            return 0;
        }
        List<Ask> left = leftWaiting(partition);
        Resources usable = probe.ledger().drafts().tentatively(() -> draft(left));
        if (left.stream().anyMatch(IdleRoom::isKeptOut)) {
            Resources held =
                    partition.hold().map(hold -> ((Hold) hold).idleRoom()).orElse(Resources.NONE);
            usable = usable.plus(held.min(root.pending().minusOrZero(root.reserved())));
        }
        Resources free = partition.total().minusOrZero(root.usage().used());
        return partition.enforcement().share(usable.min(free), partition.total());
    }

    private List<Ask> leftWaiting(Partition partition) {
        Stream<Ask> inLine = partition.root().nextAsk().isEmpty()
                ? Stream.empty()
                : partition.leaves().stream()
                        .flatMap(leaf -> leaf.nextAsk().stream())
                        .limit(SAMPLE)
                        .map(Ask.class::cast);
        Stream<Ask> setAside = partition.line().lanes().stream()
                .limit(SAMPLE)
                .flatMap(lane -> lane.asks().stream().limit(SAMPLE))
                .filter(ask -> ask.obstacle()
                        .filter(refusal -> isDeclined(ask, refusal.reason()))
                        .isPresent());
        return Stream.concat(inLine, setAside)
                .filter(ask -> ask.gangOrNull() == null)
                .limit(2 * SAMPLE)
                .toList();
    }

    /** A placement handler sets aside what it does not solve, and may take its time over that. */
    private boolean isDeclined(Ask ask, Reason reason) {
        return BY_CHOICE.contains(reason)
                || (ask.isRequest()
                        && (reason == Reason.CONSTRAINT || reason == Reason.NO_ELIGIBLE_NODE)
                        && ask.partition().now() - ask.askedAt()
                                >= policies.handler().patience().toMillis());
    }

    private static boolean isKeptOut(Ask ask) {
        return ask.obstacle()
                .filter(refusal -> refusal.reason() == Reason.ROOM_HELD)
                .isPresent();
    }

    /** An ask without a constraint stands for all that its leaf wants. */
    private Resources draft(List<Ask> asks) {
        Map<QueueAccount, Resources> wanted = new HashMap<>();
        Resources sum = Resources.NONE;
        for (Ask ask : asks) {
            QueueAccount leaf = ask.application().queue();
            Resources left = wanted.getOrDefault(leaf, leaf.pending());
            Resources most = ask.isRequest() ? left.min(Resources.NONE.plusTimes(ask.shape(), ask.count())) : left;
            Resources drafted = Resources.NONE;
            int count = 0;
            while (count < MAX_DRAFTS && drafted.plus(ask.shape()).fitsIn(most) && probe.draft(ask)) {
                drafted = drafted.plus(ask.shape());
                count++;
            }
            if (count == MAX_DRAFTS) {
                drafted = most.min(drafted.plus(probe.limits().headroom(ask.application())));
            }
            wanted.put(leaf, left.minus(drafted));
            sum = sum.plus(drafted);
        }
        return sum;
    }
}
