package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.Refusal.Outlook;
import dev.bobbin.api.view.Refusal.Reason;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Hold;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Locality;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.NodeTable;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the node for a container: the most local that the delay allows, and among those the ranker's favourite. */
record NodeChooser(Ledger ledger, Policies policies, NodeIndexes indexes, Timers timers) {
    /** Up to this many preferred nodes are compared directly. More are usually quicker to find by filtering the index. */
    private static final int FEW = 64;

    /** Listing a preferred node takes about as long as so many looks of a search. */
    private static final int LOOKS_PER_LOCATION = 3;

    /** How long a master waits for other room before it takes a node that it shuns. */
    private static final Duration LONG_PATIENCE = Duration.ofMinutes(2);

    /** The same, where only its own failures speak against a good part of the cluster. */
    private static final Duration SHORT_PATIENCE = Duration.ofSeconds(10);

    PlacementResult choose(Ask ask) {
        RankedNodes index =
                ask.isRequest() ? indexes.indexWithRoom(ask.partition(), ask) : indexes.withRoom(ask.partition(), ask);
        if (index.isEmpty()) {
            if (ask.isMaster()) {
                // Or it could have no room reserved.
                ask.takeShunnedNodes(!hasAlternative(ask));
            }
            Hold hold = ask.partition().holdOrNull();
            if (hold != null && hold.isProposed() && hold.keepsOut(ask)) {
                // The lane stays open, since other asks of its shape may be backfilled.
                return awaitAnyNode(ask, Holds.refusalFor(hold.ask()));
            }
            Refusal shortage = shortage(ask);
            return new PlacementResult.Refused(
                    shortage, () -> ask.partition().line().closeLane(ask, shortage));
        }
        if (ask.preferredLocations() == 0) {
            return anywhere(ask, ask.isRequest() && index instanceof NodeIndex own ? indexes.narrow(own, ask) : index);
        }
        Node node = best(ask, index, Locality.HOST);
        return node != null ? new PlacementResult.Fits(node) : beyondHosts(ask, index);
    }

    /** Holding out is pointless for hosts or racks that have no node, so each delay applies only if there is one. */
    private PlacementResult beyondHosts(Ask ask, RankedNodes index) {
        int nodes = ask.partition().nodes().size();
        LocalityDelay.Offers offers = policies.plan().offers(ask, nodes);
        long now = timers.now();
        long since = ask.missingSince(now);
        long racksFrom = since + millisFor(offers.beforeRack(), nodes);
        if (now < racksFrom && !preferred(ask, Locality.HOST, 1).isEmpty()) {
            return holdOut(ask, Locality.HOST, racksFrom);
        }
        Node node = best(ask, index, Locality.RACK);
        if (node != null) {
            return new PlacementResult.Fits(node);
        }
        long anywhereFrom = since + millisFor(offers.beforeAnywhere(), nodes);
        return now < anywhereFrom && !preferred(ask, Locality.RACK, 1).isEmpty()
                ? holdOut(ask, Locality.RACK, anywhereFrom)
                : anywhere(ask, index);
    }

    private long millisFor(double offers, int nodes) {
        Duration interval = policies.settings().heartbeatInterval().at(ledger.nodeCount());
        return (long) Math.min(Integer.MAX_VALUE, offers * interval.toMillis() / nodes);
    }

    private PlacementResult anywhere(Ask ask, RankedNodes index) {
        Node node = index.best(candidate -> ask.localityOf(candidate) != Locality.FORBIDDEN && !ask.shuns(candidate));
        if (node != null) {
            return new PlacementResult.Fits(node);
        }
        Node shunned = ask.isMaster() ? bestShunned(ask, index) : null;
        return shunned != null ? asLastResort(ask, shunned) : awaitAnyNode(ask, ineligibility(ask));
    }

    /** Any comes before the very node on which the last master failed. */
    private static @Nullable Node bestShunned(Ask master, RankedNodes index) {
        Predicate<Node> eligible = node -> master.localityOf(node) != Locality.FORBIDDEN;
        Optional<NodeId> latest = master.owner().failedMasters().latest();
        Node other = index.best(eligible.and(node -> !latest.equals(Optional.of(node.id()))));
        return other != null ? other : index.best(eligible);
    }

    /** A master takes a node that it shuns if no other could ever do, or none has had room for a while. */
    private PlacementResult asLastResort(Ask master, Node shunned) {
        Application owner = master.owner();
        boolean isWorthALongWait = owner.failedMasters().areFew()
                || shunned.avoidance()
                        .includesMastersOf(owner.applicant().user().name());
        long now = timers.now();
        long waited = now - master.shunningSince(now);
        boolean takes =
                waited >= (isWorthALongWait ? LONG_PATIENCE : SHORT_PATIENCE).toMillis() || !hasAlternative(master);
        master.takeShunnedNodes(takes);
        Refusal waiting = Refusal.notNow(Reason.NO_ELIGIBLE_NODE, shunned.id().toString());
        return takes ? new PlacementResult.Fits(shunned) : awaitAnyNode(master, waiting);
    }

    /** Whether a node that a master does not shun could take it once there is room. */
    private boolean hasAlternative(Ask master) {
        return master.partition().nodes().stream()
                .anyMatch(node -> !node.isLate()
                        && ledger.enforcement().couldHold(node, master.footprint())
                        && !master.shuns(node)
                        && master.localityOf(node) != Locality.FORBIDDEN);
    }

    /** Why an ask takes none of the nodes that have room. */
    static Refusal ineligibility(Ask ask) {
        return ask.constraint().equals(Constraint.none())
                ? Refusal.notNow(Reason.NO_ELIGIBLE_NODE, "")
                : Refusal.notNow(Reason.CONSTRAINT, ask.constraint().toString());
    }

    /** Checks a node that the scheduler has named. */
    PlacementResult check(Ask ask, Node node) {
        if (!ask.admits(node)) {
            return awaitAnyNode(
                    ask, Refusal.notNow(Reason.NODE_FORBIDDEN, node.id().toString()));
        }
        if (!ledger.enforcement().hasRoom(node, ask.footprint())) {
            String name = node.id().toString();
            Resources taken = node.committedAgainst(ask.footprint());
            return awaitAnyNode(ask, new Refusal(Reason.NODE_FULL, Outlook.NOT_NOW, name, taken, node.capacity(), ""));
        }
        return new PlacementResult.Fits(node);
    }

    static PlacementResult.Refused awaitAnyNode(Ask ask, Refusal refusal) {
        return new PlacementResult.Refused(
                refusal, () -> ask.partition().line().awaitNode(ask, refusal, Locality.ANYWHERE));
    }

    private PlacementResult holdOut(Ask ask, Locality worst, long until) {
        Refusal refusal = Refusal.notNow(Reason.LOCALITY_DELAY, "");
        return new PlacementResult.Refused(refusal, () -> {
            // Each review tries it again, so only the last stretch needs a timer.
            if (until - timers.now() <= Rounds.REVIEW_INTERVAL_MILLIS && ask.planRetry(until)) {
                timers.at(until, () -> ask.partition().line().retry(ask));
            }
            return ask.partition().line().awaitNode(ask, refusal, worst);
        });
    }

    /** Up to so many nodes of the preferred racks or hosts. Every local grant runs this, and a stream would allocate several times as much. */
    private static List<Node> preferred(Ask ask, Locality level, int most) {
        NodeTable nodeTable = ask.partition().nodeTable();
        List<Node> nodes = new ArrayList<>();
        for (String location : ask.locations()) {
            if (location.startsWith("/") == (level == Locality.RACK)) {
                for (Node node : nodeTable.nodesAt(location)) {
                    if (!isAvoided(ask, node)) {
                        nodes.add(node);
                    }
                    if (nodes.size() == most) {
                        return nodes;
                    }
                }
            }
        }
        return nodes;
    }

    private static @Nullable Node best(Ask ask, RankedNodes index, Locality worst) {
        Predicate<Node> localEnough = node -> ask.localityOf(node).isWithin(worst) && !isAvoided(ask, node);
        List<Node> first = preferred(ask, worst, FEW + 1);
        if (first.size() <= FEW) {
            return index.bestOf(first, localEnough);
        }
        int mostLooks = LOOKS_PER_LOCATION * Math.max(FEW, ask.preferredLocations());
        return index.bestOfMany(() -> preferred(ask, worst, Integer.MAX_VALUE), mostLooks, localEnough);
    }

    /** Locality is not worth a launch that will probably fail. */
    private static boolean isAvoided(Ask ask, Node node) {
        return node.avoidance().byAll() || ask.shuns(node);
    }

    private Refusal shortage(Ask ask) {
        if (ask.partition().nodeTable().nodes().isEmpty()) {
            return Refusal.notNow(Reason.NO_NODES, "");
        }
        Set<Resources> capacities = ask.partition().capacitiesFor(ask.shape());
        if (capacities.isEmpty()) {
            return new Refusal(Reason.NO_SHARING_NODE, Outlook.NEVER, "", Resources.NONE, Resources.NONE, "");
        }
        for (Resources capacity : capacities) {
            if (ledger.enforcement().fitsNode(Resources.NONE, ask.shape(), capacity)) {
                return ask.gpuNeeds().isNone()
                                || !indexes.byShortfall(ask.partition(), ask.footprint())
                                        .isEmpty()
                        ? Refusal.notNow(Reason.NO_ROOM, "")
                        : new Refusal(
                                Reason.NO_SUCH_GPUS,
                                Outlook.NEVER,
                                ask.gpuNeeds().toString(),
                                Resources.NONE,
                                Resources.NONE,
                                "");
            }
        }
        return new Refusal(Reason.NO_ROOM, Outlook.NEVER, "", Resources.NONE, Resources.NONE, "");
    }
}
