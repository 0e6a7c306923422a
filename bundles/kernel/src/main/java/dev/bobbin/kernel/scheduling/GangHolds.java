package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.kernel.ledger.Account;
import dev.bobbin.kernel.ledger.ApplicationAccount;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Gang;
import dev.bobbin.kernel.ledger.Gangs.Hold;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Load;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.QueueAccount;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Keeps small work from starving gangs. In each partition, the oldest gang that has missed a turn and can come to fit has a
 * reservation for each container, and is granted when all of them have room.
 */
record GangHolds(Ledger ledger, QueueLimiter limits, RequestSolver solver, Granter granter) {
    /** Planning may visit every node, so a review tries only so many gangs, and those that fail back off. */
    private static final int MAX_NEW_PLANS = 4;

    private static final Duration BACKOFF = Duration.ofSeconds(10);

    /** How long a gang beyond its guarantee keeps guaranteed work waiting, while nothing ends on its nodes. */
    private static final Duration MAX_IDLE_HOLD = Duration.ofSeconds(15);

    private static final int MAX_COMPETING_ASKS = 100;

    /** Chooses the gang and its nodes afresh. The nodes that have been emptying come closest, and so are chosen again. */
    void review(Partition partition) {
        Gang former = partition.gangs().holder();
        if (former != null) {
            unreserve(former);
        }
        partition.gangs().hold(null);
        List<Gang> waiting = partition.gangs().all();
        Set<ApplicationAccount> stalled =
                waiting.stream().map(Gang::application).collect(Collectors.toSet());
        int tried = 0;
        for (Gang gang : waiting) {
            if (gang == former || (gang.mayHoldRoom(partition.now()) && tried++ < MAX_NEW_PLANS)) {
                List<Placement> placements = plan(gang, stalled);
                if (placements.isEmpty()) {
                    gang.backOffUntil(partition.now() + BACKOFF.toMillis());
                } else if (!mustGiveWay(gang, placements)) {
                    partition.gangs().hold(new Hold(gang, placements));
                    reserve(placements);
                    return;
                }
            }
        }
    }

    /** Whether another queue's guarantee needs room that this gang would keep idle, with no end in sight. */
    private boolean mustGiveWay(Gang gang, List<Placement> placements) {
        QueueAccount own = gang.application().queue();
        Partition partition = own.partition();
        List<Node> nodes = placements.stream().map(GangHolds::nodeOf).distinct().toList();
        long movedAt = nodes.stream().mapToLong(Node::lastReleaseAt).reduce(gang.holdSince(partition.now()), Math::max);
        return partition.now() - movedAt > MAX_IDLE_HOLD.toMillis()
                && !isGuaranteed(own, gang.total())
                && partition.leaves().stream()
                        .filter(leaf -> leaf != own && leaf.isWaiting())
                        .flatMap(leaf -> leaf.applications().stream())
                        .flatMap(application -> application.asks().stream())
                        .filter(ask -> ask.gangOrNull() == null
                                && isGuaranteed(ask.application().queue(), ask.shape()))
                        .limit(MAX_COMPETING_ASKS)
                        .anyMatch(ask ->
                                limits.check(ask).isEmpty() && nodes.stream().anyMatch(ask::fitsOn));
    }

    private boolean isGuaranteed(QueueAccount queue, Resources more) {
        return ledger.enforcement()
                .fitsQueue(queue.used(), more, queue.entitlement().guarantee());
    }

    /**
     * Masters stay. So may all that an application holds while it waits for a gang and, on a node where nothing has ended for
     * long, while it waits for anything: that may be the very room that is kept.
     */
    private List<Placement> plan(Gang gang, Set<ApplicationAccount> stalled) {
        Function<Account, Resources> staying = account -> stalled.stream()
                .filter(account::includes)
                .map(application -> application.used().minus(application.usedByMasters()))
                .reduce(account.usedByMasters(), Resources::plus);
        if (!limits.wouldAllow(gang, staying)) {
            return List.of();
        }
        Predicate<Container> stays = container -> container.isMaster() || stalled.contains(container.application());
        Predicate<Container> isStuck = container -> Reservations.isStuck(container.node());
        Predicate<Container> waits = container -> container.application().isWaiting();
        List<Placement> onMovingNodes = solver.plan(gang, stays.or(isStuck));
        return onMovingNodes.isEmpty() ? solver.plan(gang, stays.or(isStuck.and(waits))) : onMovingNodes;
    }

    private void reserve(List<Placement> placements) {
        placements.forEach(placement -> ledger.claims().reserve((Ask) placement.ask(), nodeOf(placement), false));
    }

    private void unreserve(Gang gang) {
        gang.members().forEach(ledger.claims()::unreserve);
    }

    private static Node nodeOf(Placement placement) {
        return (Node) placement.node().orElseThrow();
    }

    /** Grants the gang that holds room if all of it has come, and returns whether it did. */
    boolean honour(Partition partition) {
        Hold hold = partition.gangs().hold();
        if (hold == null || hold.triedAt == partition.nodeTable().version()) {
            return false;
        }
        boolean isGranted =
                hasRoom(hold) && isIntact(hold) && limits.check(hold.gang).isEmpty() && grant(hold);
        hold.triedAt = partition.nodeTable().version();
        return isGranted;
    }

    private boolean hasRoom(Hold hold) {
        Map<Node, Load> loads = new HashMap<>();
        for (Placement placement : hold.placements) {
            Node node = nodeOf(placement);
            Load load = loads.computeIfAbsent(node, Node::load);
            if (!ledger.enforcement().fitsBeside(load, placement.ask().shape(), node)) {
                return false;
            }
            loads.put(node, load.plus(placement.ask().shape(), node.gpus()));
        }
        return true;
    }

    /** A gang that has changed or lost a reservation waits for the next review. */
    private static boolean isIntact(Hold hold) {
        return hold.gang.containers() == hold.placements.size()
                && hold.gang.members().stream().allMatch(member -> member.reservations() == member.count());
    }

    private boolean grant(Hold hold) {
        unreserve(hold.gang);
        boolean isGranted = granter.grantTogether(hold.placements).isEmpty();
        if (!isGranted) {
            reserve(hold.placements);
        }
        return isGranted;
    }
}
