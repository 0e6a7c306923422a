package dev.bobbin.api.scheduler;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AccountView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.NodeView;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A change that a policy would like. The kernel commits all of it or none. */
public sealed interface Proposal {
    /** One container for an ask, on the node that the kernel finds best. */
    static Proposal place(AskView ask) {
        return new Place(List.of(new Placement(ask, Optional.empty())));
    }

    /** One container for an ask, on a given node. */
    static Proposal place(AskView ask, NodeView node) {
        return new Place(List.of(new Placement(ask, Optional.of(node))));
    }

    /** A reservation on the node that comes closest to having room. */
    static Proposal reserve(AskView ask) {
        return new Reserve(ask, Optional.empty());
    }

    /** Places an ask if it fits, and otherwise holds room for it where it can start soonest. */
    static Proposal hold(AskView ask) {
        return new Hold(ask, 0);
    }

    /** Holds room for an ask, and does not start it before a time. */
    static Proposal holdUntil(AskView ask, long time) {
        return new Hold(ask, time);
    }

    /** Places an ask, and lets it use the room that is held for another. */
    static Proposal backfill(AskView ask) {
        return new Backfill(ask);
    }

    /** Places nothing for now, and has the scheduler asked again at a time. */
    static Proposal wakeAt(long time) {
        return new Wake(time);
    }

    /**
     * One container.
     * @param node empty to let locality and the ranker choose
     */
    record Placement(AskView ask, Optional<NodeView> node) {
        public Placement {
            Objects.requireNonNull(node);
        }
    }

    /**
     * Grants containers together. An ask may appear as often as its count. Any part of a gang stands for all of it, on the nodes
     * that the placement handler finds.
     */
    record Place(List<Placement> placements) implements Proposal {
        public Place {
            placements = List.copyOf(placements);
            if (placements.isEmpty()) {
                throw new IllegalArgumentException("A proposal to place needs a placement");
            }
        }
    }

    /**
     * Keeps the room that comes free on a node for one container of an ask, and grants it when it fits. The reservation
     * ends early if the ask is served elsewhere, withdrawn or refused by a limit, or if the policy changes.
     */
    record Reserve(AskView ask, Optional<NodeView> node) implements Proposal {
        public Reserve {
            Objects.requireNonNull(node);
        }
    }

    /**
     * Places an ask, or else holds room for its whole gang, or for one container if it has none. The kernel finds the earliest time at
     * which enough will have {@linkplain Scheduler#expectedEnd ended}, and keeps only the free room that will be needed then.
     * {@link dev.bobbin.api.view.PartitionView#hold} shows the result.
     *
     * <p>A partition has one hold at a time, so that no two asks can each keep what the other needs. While it stands, this proposal
     * only places, and to place nothing is no stall. The hold lapses when its time comes, and within two seconds of any change: room that came free, a new ask or a
     * new rank. Every ask is then back in line, and the scheduler decides afresh. So it need remember nothing.
     *
     * <p>An application whose end the hold awaits may need more containers in order to end. So its asks may use the held room if its
     * master is in the way, or if nothing has ended for five minutes on a node where it is.
     *
     * @param notBefore in the time of {@link dev.bobbin.api.view.PartitionView#now}. The ask is not placed earlier by this proposal
     */
    record Hold(AskView ask, long notBefore) implements Proposal {}

    /**
     * Like placing an ask on the best node, except that the room of a {@link Hold} is open to it, on nodes and within limits. It is
     * for the scheduler to judge that it will end in time. If it does not, nothing is killed, and the holder starts later.
     */
    record Backfill(AskView ask) implements Proposal {}

    /**
     * Ends the partition's turn, and gives the scheduler another at a time, or sooner if anything changes. Until then, placing
     * nothing is no stall. It replaces the partition's earlier one.
     *
     * @param time in the time of {@link dev.bobbin.api.view.PartitionView#now}
     */
    record Wake(long time) implements Proposal {}

    /**
     * Makes room on one node for one container of the claimant. The kernel warns as few of the victims as will do, in
     * their order, or none if the claimant could not run there even so. It reserves the room, and after the grace kills
     * the victims that are still in the way.
     */
    record Preempt(List<ContainerView> victims, AskView claimant, Duration grace) implements Proposal {
        public Preempt {
            victims = List.copyOf(victims);
            requireGrace(grace);
        }
    }

    /**
     * Like {@link Preempt}, for up to {@code count} containers, with the kernel choosing the victims: from the donors in
     * their order, the newest first, and masters only as a last resort. {@link Scheduler#victimOrder} gives another order.
     */
    record Reclaim(AskView claimant, int count, List<Donor> donors, Duration grace) implements Proposal {
        public Reclaim {
            donors = List.copyOf(donors);
            requireGrace(grace);
        }
    }

    /**
     * A queue, user or application that may lose containers. One that is inside another donor is bound by both floors.
     *
     * @param floor what it keeps, compared as the calculator's share of the partition
     * @param least what it keeps of each type, whatever the calculator
     */
    record Donor(AccountView account, Resources floor, Resources least) {
        public Donor {
            Objects.requireNonNull(account);
            Objects.requireNonNull(floor);
            Objects.requireNonNull(least);
        }

        /** A donor that only its floor protects. */
        public Donor(AccountView account, Resources floor) {
            this(account, floor, Resources.NONE);
        }
    }

    private static void requireGrace(Duration grace) {
        if (grace.isNegative()) {
            throw new IllegalArgumentException("The grace before a kill cannot be " + grace);
        }
    }
}
