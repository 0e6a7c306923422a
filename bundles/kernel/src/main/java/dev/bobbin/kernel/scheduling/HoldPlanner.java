package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Account;
import dev.bobbin.kernel.ledger.ApplicationAccount;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Gang;
import dev.bobbin.kernel.ledger.Hold;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.QueueAccount;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Chooses the nodes on which room is held for a gang, or for one container of another ask. */
record HoldPlanner(Ledger ledger, Policies policies, QueueLimiter limits, NodeIndexes indexes, RequestSolver solver) {
    /** How long a gang for which no plan was found is not planned again, since planning may visit every node. */
    private static final Duration BACKOFF = Duration.ofSeconds(10);

    /** How long a gang beyond its guarantee keeps guaranteed work waiting, while nothing ends on its nodes. */
    private static final Duration MAX_IDLE_HOLD = Duration.ofSeconds(15);

    private static final int MAX_COMPETING_ASKS = 100;

    /** Where it can start soonest by the expected ends or, if those do not make room, {@link #eventually}. */
    Optional<Hold.Plan> soonest(Ask ask, long notBefore) {
        Set<ApplicationAccount> stalled = stalled(ask.partition());
        Predicate<Container> stays = container ->
                stalled.contains(container.application()) || (container.isMaster() && container.owner() == ask.owner());
        Function<Container, OptionalLong> expectedEnd = container -> stays.test(container)
                ? OptionalLong.empty()
                : policies.scheduler().expectedEnd(container);
        Optional<Hold.Plan> timed = wouldAllow(ask, account -> Resources.NONE)
                ? new Forecast(ask, expectedEnd, this).soonest(notBefore)
                : Optional.empty();
        return timed.or(() -> eventually(ask, stalled));
    }

    /** The applications that have containers and wait for a gang. They may never end without the very room that is kept. */
    static Set<ApplicationAccount> stalled(Partition partition) {
        return partition.gangs().all().stream()
                .map(Gang::application)
                .filter(ApplicationAccount::holdsContainers)
                .collect(Collectors.toSet());
    }

    /** Where room will come at some time. The nodes that have been emptying come closest, and so are chosen again. */
    Optional<Hold.Plan> eventually(Ask ask, Set<ApplicationAccount> stalled) {
        List<Placement> placements = placeEventually(ask, stalled);
        Gang gang = ask.gangOrNull();
        if (gang != null && placements.isEmpty()) {
            gang.backOffUntil(ask.partition().now() + BACKOFF.toMillis());
        }
        return placements.isEmpty() || (gang != null && mustGiveWay(gang, placements))
                ? Optional.empty()
                : Optional.of(new Hold.Plan(placements, OptionalLong.empty(), List.of()));
    }

    /**
     * Masters stay. So may all that an application holds while it waits for a gang and, on a node where nothing has ended for
     * long, while it waits for anything: that may be the very room that is kept.
     */
    private List<Placement> placeEventually(Ask ask, Set<ApplicationAccount> stalled) {
        Function<Account, Resources> staying = account -> stalled.stream()
                .filter(account::includes)
                .map(application -> application.used().minus(application.usedByMasters()))
                .reduce(account.usedByMasters(), Resources::plus);
        if (!wouldAllow(ask, staying)) {
            return List.of();
        }
        Predicate<Container> stays = container -> container.isMaster() || stalled.contains(container.application());
        Predicate<Container> isStuck = container -> Reservations.isStuck(container.node());
        Predicate<Container> waits = container -> container.application().isWaiting();
        List<Placement> onMovingNodes = place(ask, new FutureRoom(ask.partition(), indexes, stays.or(isStuck)));
        return onMovingNodes.isEmpty()
                ? place(ask, new FutureRoom(ask.partition(), indexes, stays.or(isStuck.and(waits))))
                : onMovingNodes;
    }

    /** Whether it would fit its partition and its limits if each account held only so much. One container must be within them now. */
    boolean wouldAllow(Ask ask, Function<Account, Resources> staying) {
        Gang gang = ask.gangOrNull();
        return gang == null
                ? limits.check(ask).isEmpty()
                : ledger.enforcement()
                                .fitsNode(
                                        Resources.NONE,
                                        gang.total(),
                                        ask.partition().total())
                        && limits.wouldAllow(gang, staying);
    }

    List<Placement> place(Ask ask, CandidateRoom room) {
        Gang gang = ask.gangOrNull();
        if (gang != null) {
            return solver.plan(gang, room);
        }
        Node node = room.index(ask).best(each -> ask.admits(each) && room.takes(each, List.of(), ask.footprint()));
        return node == null ? List.of() : List.of(new Placement(ask, Optional.of(node)));
    }

    /** Whether another queue's guarantee needs room that this gang would keep idle, with no end in sight. */
    private boolean mustGiveWay(Gang gang, List<Placement> placements) {
        List<Node> nodes = placements.stream().map(Hold::nodeOf).distinct().toList();
        return rivals(gang, nodes).stream()
                .flatMap(leaf -> leaf.applications().stream())
                .flatMap(application -> application.asks().stream())
                .filter(ask -> ask.gangOrNull() == null
                        && isGuaranteed(ask.application().queue(), ask.shape()))
                .limit(MAX_COMPETING_ASKS)
                .anyMatch(ask -> limits.check(ask).isEmpty() && nodes.stream().anyMatch(ask::fitsOn));
    }

    /** The other leaves in which work waits, if a gang is beyond its guarantee and nothing has ended on its nodes for long. Gangs are no rivals. */
    List<QueueAccount> rivals(Gang gang, List<Node> nodes) {
        QueueAccount own = gang.application().queue();
        Partition partition = own.partition();
        boolean onlyGangsWait = partition.line().waiting() == partition.gangs().members();
        long movedAt = nodes.stream().mapToLong(Node::lastReleaseAt).reduce(gang.holdSince(partition.now()), Math::max);
        return !onlyGangsWait
                        && partition.now() - movedAt > MAX_IDLE_HOLD.toMillis()
                        && !isGuaranteed(own, gang.total())
                ? partition.leaves().stream()
                        .filter(leaf -> leaf != own && leaf.isWaiting())
                        .toList()
                : List.of();
    }

    private boolean isGuaranteed(QueueAccount queue, Resources more) {
        return ledger.enforcement()
                .fitsQueue(queue.used(), more, queue.entitlement().guarantee());
    }
}
