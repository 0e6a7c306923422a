package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Hold;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Load;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.ReservationTable;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Keeps room on nodes for containers that would otherwise never find it, and grants them when it is there. */
record Reservations(Ledger ledger, QueueLimiter limits, NodeIndexes indexes, BiConsumer<Ask, Node> grant) {
    /** One ask's reservations, other than for preemption, take up at most one node in this many. */
    private static final int NODES_PER_RESERVATION = 10;
    /** A node on which nothing has ended for this long probably runs a service, and another should be tried. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** Returns whether a reservation was made. */
    boolean reserve(Proposal.Reserve proposal) {
        if (!(proposal.ask() instanceof Ask ask) || ask.gangOrNull() != null || isHeld(ask)) {
            return false;
        }
        int most = Math.max(1, ask.partition().nodes().size() / NODES_PER_RESERVATION);
        if (ask.reservations() >= Math.min(ask.count(), most) || !limits.allowReservation(ask)) {
            return false;
        }
        NodeView chosen = proposal.node().orElseGet(() -> closest(ask));
        if (!(chosen instanceof Node node) || !isWorthReserving(ask, node)) {
            return false;
        }
        ledger.claims().reserve(ask, node, false);
        return true;
    }

    private @Nullable Node closest(Ask ask) {
        Node moving = closestUnstuck(ask);
        return moving != null
                ? moving
                : indexes.byShortfall(ask.partition(), ask.footprint()).best(node -> isWorthReserving(ask, node));
    }

    private @Nullable Node closestUnstuck(Ask ask) {
        return indexes.byShortfall(ask.partition(), ask.footprint())
                .best(node -> !isStuck(node) && isWorthReserving(ask, node));
    }

    /** Masters do not end while they wait for containers, so the room that they hold will not come. */
    private boolean isWorthReserving(Ask ask, Node node) {
        if (!node.reservations().isEmpty() || !ask.admits(node)) {
            return false;
        }
        Load masters = Load.of(node.containers().stream().filter(Container::isMaster), node);
        return ledger.enforcement().couldHold(node, ask.footprint())
                && ledger.enforcement().fitsBeside(masters, ask.footprint(), node);
    }

    static boolean isStuck(Node node) {
        return node.partition().now() >= stuckFrom(node);
    }

    private static long stuckFrom(Node node) {
        return node.lastReleaseAt() + PATIENCE.toMillis() + 1;
    }

    /** When the next node with containers will be {@link #isStuck}, if none ends. */
    static long nextStuck(Partition partition) {
        long now = partition.now();
        long next = Timers.NEVER;
        for (Node node : partition.nodes()) {
            if (stuckFrom(node) > now && !node.used().isNone()) {
                next = Math.min(next, stuckFrom(node));
            }
        }
        return next;
    }

    /** Grants the reserved containers that have come to fit, and ends the reservations that have lost their point. */
    void honour() {
        ReservationTable claims = ledger.claims();
        // Finding that an ask has nowhere to move visits every node, so it is not repeated until a reservation ends.
        Set<Ask> staying = new HashSet<>(0);
        for (Node node = claims.pollRecheck(); node != null; node = claims.pollRecheck()) {
            int before = node.reservations().size();
            for (Ask ask : List.copyOf(node.reservations())) {
                if (ask.gangOrNull() == null && node.reservations().contains(ask) && !isHeld(ask)) {
                    honour(ask, node, staying);
                }
            }
            if (node.reservations().size() != before) {
                staying.clear();
            }
        }
    }

    /** Those are for {@link Holds} to grant. */
    private static boolean isHeld(Ask ask) {
        Hold hold = ask.partition().holdOrNull();
        return hold != null && hold.isFor(ask);
    }

    private void honour(Ask ask, Node node, Set<Ask> staying) {
        boolean victimsRemain = !node.warned().isEmpty();
        boolean isRefused = limits.check(ask).isPresent();
        // The victims may be what holds a parent queue at its maximum.
        boolean staysRefused = isRefused
                && !(victimsRemain
                        && limits.maximumsWillAllow(ask, ask.shape())
                        && limits.byRules(ask).isEmpty());
        if (staysRefused || !ask.admits(node)) {

            ledger.claims().unreserve(ask, node);
        } else if (!isRefused && ledger.enforcement().fitsBeside(node.load(), ask.footprint(), node)) {
            grant.accept(ask, node);
        } else if (!victimsRemain && isStuck(node) && staying.add(ask) && closestUnstuck(ask) != null) {
            ledger.claims().unreserve(ask, node);
        }
    }
}
