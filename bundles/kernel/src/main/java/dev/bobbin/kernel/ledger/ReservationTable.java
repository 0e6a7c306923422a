package dev.bobbin.kernel.ledger;

import dev.bobbin.api.scheduler.Proposal.Placement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The entries of the ledger that concern room to come: reservations, and the containers warned for their sake. A
 * reservation counts against its node like a container, so other work gets only what is left beside it.
 */
public final class ReservationTable {
    private final Set<Node> reserved = new LinkedHashSet<>();
    /** The reserved nodes that may have come to have room. */
    private final Set<Node> toRecheck = new LinkedHashSet<>();

    ReservationTable() {}

    /** A claim is a reservation for which room is made by preemption. A node has reservations of one kind at a time. */
    public void reserve(Ask ask, Node node, boolean isClaim) {
        node.isClaimed = isClaim;
        ask.claims += isClaim ? 1 : 0;
        node.reserve(ask, 1);
        ask.reservations.add(node);
        ask.account.postReservation(ask.shape(), 1, isClaim);
        reserved.add(node);
        toRecheck.add(node);
    }

    /** Reserves a hold's room. A fraction of a GPU that ends may free none, so it is not counted on. */
    public void reserve(Hold hold) {
        for (Placement placement : hold.plan().placements()) {
            reserve((Ask) placement.ask(), Hold.nodeOf(placement), false);
        }
        Set<Node> held = Set.copyOf(hold.nodes());
        for (Container container : hold.plan().leaving()) {
            if (held.contains(container.node()) && container.grant().gpuSlot().isEmpty()) {
                container.node().leaving.add(container);
            }
        }
    }

    /** Ends one reservation. With a node's last, the warnings there are withdrawn. */
    public void unreserve(Ask ask, Node node) {
        node.leaving.clear();
        node.reserve(ask, -1);
        ask.reservations.remove(node);
        ask.account.postReservation(ask.shape(), -1, node.isClaimed);
        ask.claims -= node.isClaimed ? 1 : 0;
        if (node.reservations().isEmpty()) {
            node.isClaimed = false;
            reserved.remove(node);
            toRecheck.remove(node);
            List.copyOf(node.warned()).forEach(this::withdrawWarning);
        }
        roomFreed(node);
    }

    /** Ends one of an ask's reservations: that on the given node if there is one, and else its newest. */
    void unreserveOne(Ask ask, @Nullable Node preferred) {
        int index = ask.reservations.indexOf(preferred);
        unreserve(ask, ask.reservations.get(index >= 0 ? index : ask.reservations.size() - 1));
    }

    /** Ends the ordinary reservations that an ask's claims have made redundant. */
    public void dropSurplus(Ask ask) {
        ask.reservations.stream()
                .filter(node -> !node.isClaimed)
                .limit(Math.max(0, ask.reservations.size() - ask.count))
                .toList()
                .forEach(node -> unreserve(ask, node));
    }

    public void unreserve(Node node) {
        List.copyOf(node.reservations()).forEach(ask -> unreserve(ask, node));
    }

    public void unreserve(Ask ask) {
        while (!ask.reservations.isEmpty()) {
            unreserveOne(ask, null);
        }
    }

    /** Frees the room that is kept for an ask, as a draft and on the nodes alone. */
    public void suspend(Ask ask, Drafts drafts) {
        for (Node node : ask.reservations) {
            node.reserve(ask, -1);
            drafts.note(() -> node.reserve(ask, 1));
        }
    }

    public void unreserveAll() {
        List.copyOf(reserved).forEach(this::unreserve);
    }

    /** Marks a container that is not yet warned. */
    public void warn(Container victim, long killAt) {
        victim.killAt = killAt;
        victim.node().warned.add(victim);
        victim.owner().warned.add(victim);
        postWarning(victim, 1);
    }

    /** Withdraws a container's warning, if it has one. */
    public void withdrawWarning(Container victim) {
        if (victim.isWarned()) {
            victim.killAt = 0;
            victim.node().warned.remove(victim);
            victim.owner().warned.remove(victim);
            postWarning(victim, -1);
        }
    }

    private static void postWarning(Container victim, int count) {
        if (!victim.isBorrowed()) {
            victim.application().postWarning(victim.shape(), count);
        }
    }

    void roomFreed(Node node) {
        if (!node.reservations().isEmpty()) {
            toRecheck.add(node);
        }
        node.partition().line().roomFreed(node);
    }

    /** Has every reservation looked at again. */
    public void recheckAll() {
        toRecheck.addAll(reserved);
    }

    /** Takes a reserved node on which something has changed since it was last taken. */
    public @Nullable Node pollRecheck() {
        if (toRecheck.isEmpty()) {
            return null;
        }
        Node node = toRecheck.iterator().next();
        toRecheck.remove(node);
        return node;
    }
}
