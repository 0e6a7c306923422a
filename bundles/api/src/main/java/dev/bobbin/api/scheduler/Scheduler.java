package dev.bobbin.api.scheduler;

import dev.bobbin.api.plugin.Policy;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.CompletedRun;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.GangView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Decides who is served next. Most schedulers only say how queues and applications rank, and leave it to the kernel to
 * keep them in that order.
 *
 * <p>All calls come from one thread at a time and must not block. A scheduler may take over a busy cluster at any
 * moment, so it must manage with the views, and with whatever {@link PolicyHost#state} it finds. Whatever it proposes, the kernel enforces node
 * capacities and the limits of the queue plan.
 *
 * <p>A scheduler is put out of force if it throws, holds up its caller, goes on proposing what the views show to be
 * impossible, or places nothing in a partition although an ask in line is within its limits and has room. By default the
 * last three are tolerated for two seconds. One that waits on purpose says so, with {@link Proposal.Hold} or {@link Proposal.Wake}.
 */
@ConsumerType
public interface Scheduler extends Policy {
    /**
     * Ranks a queue among its siblings; ties go to the one declared first. The kernel asks again only after a change in
     * the queue's usage, demand or entitlement, or in the partition's total, so a rank that depends on the time or on
     * attained service needs {@link #rankStaleAt(QueueView)}.
     */
    default Rank rank(QueueView queue) {
        return Rank.EQUAL;
    }

    /**
     * Ranks an application within its queue; ties go to the one submitted first. The kernel asks again only after a
     * change in the application's usage, demand or priority, or in the partition's total, and at {@link
     * #rankStaleAt(ApplicationView)}.
     */
    default Rank rank(ApplicationView application) {
        return Rank.EQUAL;
    }

    /**
     * From when, in the time of {@link PartitionView#now}, the rank just given must be asked for again although nothing has changed.
     * A time that has passed has that done before each proposal, which is slow where many wait.
     */
    default long rankStaleAt(QueueView queue) {
        return Rank.NEVER_STALE;
    }

    /** Like {@link #rankStaleAt(QueueView)}. */
    default long rankStaleAt(ApplicationView application) {
        return Rank.NEVER_STALE;
    }

    /**
     * Proposes the next step. While any ask is in line, the kernel calls this, commits or refuses the result, and calls
     * again. An empty result ends the partition's turn until something changes.
     */
    default Optional<Proposal> propose(PartitionView partition) {
        return partition.root().nextAsk().map(Proposal::place);
    }

    /**
     * Looks at a partition about once a second while anything waits in it: the time to reserve and to preempt. The
     * proposals are committed in order. By default, large containers get reservations and nothing is preempted.
     */
    default List<Proposal> review(PartitionView partition) {
        return partition.root().overtakenAsk().map(Proposal::reserve).stream().toList();
    }

    /**
     * The gangs that may hold room, best first. At each review in which no {@link Proposal.Hold} stands, the kernel keeps room for
     * the first of them that has missed a turn and can come to fit. It lends none of that room.
     *
     * @param waiting those of one partition, oldest first
     */
    default List<? extends GangView> gangsToHoldRoom(List<? extends GangView> waiting) {
        return waiting;
    }

    /**
     * Says who may borrow the idle nodes of a non-exclusive partition, and in what order. The first that is within its limits
     * gets one container, and the kernel asks again. By default they take turns.
     *
     * @param waiting unlabelled asks for which only the lender has room, with those that borrowed last at the end; at most a
     *     thousand at a time
     */
    default List<? extends AskView> borrowers(PartitionView lender, List<? extends AskView> waiting) {
        return waiting;
    }

    /**
     * The order in which containers give way wherever the kernel picks the victims: for a {@link Proposal.Reclaim}, and when
     * loans are taken back. Loans still go first, and masters last. Without one, the newest of the first donor goes first. Asked once.
     */
    default Optional<Comparator<ContainerView>> victimOrder() {
        return Optional.empty();
    }

    /**
     * When a container will end, for planning a {@link Proposal.Hold}; empty if that is unknown. One that has overrun is taken to run
     * on for as long again as it has overrun.
     */
    default OptionalLong expectedEnd(ContainerView container) {
        return container.expectedEnd();
    }

    /** Tells of an application that has ended, so that the scheduler can learn how long such work takes. */
    default void completed(CompletedRun run) {}

    /** The queues from this scheduler's own file. Without any, it inherits the plan in force. Called once. */
    default Optional<QueuePlan> queuePlan() {
        return Optional.empty();
    }

    /** What a dry run reports as lost when another scheduler would take over. It may be called from any thread. */
    default AppliedSettings appliedSettings() {
        return AppliedSettings.NONE;
    }
}
