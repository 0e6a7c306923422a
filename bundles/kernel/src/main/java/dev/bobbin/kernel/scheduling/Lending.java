package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.view.Refusal;
import dev.bobbin.kernel.guard.GuardedScheduler;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Gang;
import dev.bobbin.kernel.ledger.Lane;
import dev.bobbin.kernel.ledger.Locality;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Lends the idle nodes of non-exclusive partitions to unlabelled work for which the default partition has no room, and takes
 * them back for labelled work. Unless the scheduler says otherwise, the waiting asks take turns.
 */
final class Lending {
    /** The most asks of one lane that are looked at for one loan. */
    private static final int MAX_PROBES = 1000;
    /** The most nodes that one review tries to take back. */
    private static final int MAX_RECALLS = 2000;

    private final Kernel kernel;
    private final Granter granter;
    private final Preemptions preemptions;

    /** The {@link #changes} at which nothing could be lent. */
    private long exhaustedAt = -1;

    Lending(Kernel kernel, Granter granter, Preemptions preemptions) {
        this.kernel = kernel;
        this.granter = granter;
        this.preemptions = preemptions;
    }

    /** Grants one container, once the scheduler has placed all that it can, and returns whether it did. */
    boolean lend() {
        Partition home = kernel.ledger.defaultPartition();
        if (kernel.ledger.partitions().size() == 1 || !home.root().isWaiting() || changes() == exhaustedAt) {
            return false;
        }
        for (Partition lender : kernel.ledger.partitions()) {
            if (!lender.isExclusive() && !lender.line().isShortOfRoom() && lend(home, lender)) {
                return true;
            }
        }
        exhaustedAt = changes();
        return false;
    }

    private long changes() {
        return kernel.ledger.partitions().stream()
                .mapToLong(partition ->
                        partition.nodeTable().version() + partition.line().entries())
                .sum();
    }

    /** Offers the asks of one lane after another to the scheduler, in lots. */
    private boolean lend(Partition home, Partition lender) {
        List<Ask> lot = new ArrayList<>();
        for (Lane lane : home.line().lanes()) {
            if (kernel.indexes.hasRoom(lender, lane.footprint()) && !kernel.indexes.hasRoom(home, lane.footprint())) {
                if (lot.size() + Math.min(lane.size(), MAX_PROBES) > MAX_PROBES && lendToOneOf(lot, lender)) {
                    return true;
                }
                lane.asks().stream().limit(MAX_PROBES).forEach(lot::add);
            }
        }
        return !lot.isEmpty() && lendToOneOf(lot, lender);
    }

    /** Whoever borrows goes to the back of their lane. If nobody does they all go, and the lot is emptied. */
    private boolean lendToOneOf(List<Ask> lot, Partition lender) {
        for (Ask ask : kernel.policies.scheduler().borrowers(lender, Collections.unmodifiableList(lot))) {
            Node node = mayBorrow(ask, lender)
                    ? kernel.indexes.withRoom(lender, ask).best(each -> ask.localityOf(each) != Locality.FORBIDDEN)
                    : null;
            if (node != null) {
                ask.goToBackOfLane();
                granter.grant(ask, node);
                return true;
            }
        }
        lot.forEach(Ask::goToBackOfLane);
        lot.clear();
        return false;
    }

    /** Guarantees and users' shares do not bind a loan. Maximums do, and so does what keeps an application from running at all. */
    private boolean mayBorrow(Ask ask, Partition lender) {
        return !ask.isMaster()
                && !ask.isRequest()
                && ask.count() > ask.claims()
                && (ask.application().hasStarted() || kernel.limits.byRules(ask).isEmpty())
                && kernel.limits.maximumsAllowLoan(ask, lender)
                && kernel.limits
                        .check(ask)
                        .filter(refused -> refused.refusal().outlook() == Refusal.Outlook.NEVER)
                        .isEmpty();
    }

    /** When each of a partition's warned loans is to be killed. */
    static Map<Container, Long> deadlines(Partition partition) {
        return partition.lentNodes().stream()
                .flatMap(node -> node.warned().stream())
                .collect(Collectors.toMap(loan -> loan, Container::killAt));
    }

    /** Warns borrowed containers that are in the way of a partition's own work. */
    void review(Partition partition, Map<Container, Long> deadlines) {
        exhaustedAt = -1;
        List<Node> lent = partition.lentNodes();
        Optional<Duration> grace =
                lent.isEmpty() ? Optional.empty() : kernel.policies.plan().recallGrace();
        if (grace.isEmpty()) {
            return;
        }
        Gang holder = partition.holdingGang();
        if (holder != null) {
            preemptions.recall(holder, grace.get(), deadlines);
        }
        List<Node> inOrder = inVictimOrder(lent);
        int budget = MAX_RECALLS;
        for (Lane lane : partition.line().lanes()) {
            for (int asks = lane.size(); asks > 0 && budget > 0; asks--) {
                Ask ask = lane.rotate();
                if (ask.obstacle().isPresent()) {
                    budget -= 1 + preemptions.recall(ask, inOrder, grace.get());
                }
            }
        }
    }

    /** The lent nodes, by the first loan of each to give way. */
    private List<Node> inVictimOrder(List<Node> lent) {
        GuardedScheduler scheduler = kernel.policies.scheduler();
        if (!scheduler.ordersVictims()) {
            return lent;
        }
        List<Container> loans = lent.stream()
                .flatMap(node -> node.containers().stream())
                .filter(Container::isBorrowed)
                .toList();
        return scheduler.inVictimOrder(loans).stream()
                .map(Container::node)
                .distinct()
                .toList();
    }
}
