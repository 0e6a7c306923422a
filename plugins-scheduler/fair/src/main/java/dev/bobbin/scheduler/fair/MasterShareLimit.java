package dev.bobbin.scheduler.fair;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import java.util.Optional;
import java.util.stream.IntStream;

/** Keeps a leaf's ApplicationMasters within {@code maxAMShare} of its instantaneous fair share. */
record MasterShareLimit(Allocations allocations, BusyShares shares) {
    /** A leaf's first master may break the leaf's limit while all masters stay within this part of the root's maximum. */
    private static final double FIRST_MASTERS_SHARE = 0.5;

    Optional<Refusal> check(AskView master) {
        QueueView queue = master.application().queue();
        Limit<Double> setting = allocations.of(queue.path()).masterShare();
        double part = setting.value();
        if (part == QueueSettings.UNLIMITED || (part > 0 && isAdmittedAsFirst(master, queue))) {
            return Optional.empty();
        }
        // The steady share is never the larger, and is known without dividing anything among the siblings.
        Resources steady = queue.entitlement().guarantee();
        if (master.shape().fitsIn(steady)
                && fits(master, queue, base(queue, steady).scaleUp(part))) {
            return Optional.empty();
        }
        Resources limit = base(queue, shares.of(queue)).scaleUp(part);
        if (fits(master, queue, limit)) {
            return Optional.empty();
        }
        return Optional.of(new Refusal(
                Refusal.Reason.QUEUE_MASTER_LIMIT,
                part > 0 ? Refusal.Outlook.NOT_NOW : Refusal.Outlook.NEVER,
                queue.path(),
                queue.usedByMasters(),
                limit,
                setting.setting()));
    }

    /** How much a leaf's masters may hold as things stand. */
    Resources of(QueueView leaf) {
        double part = allocations.of(leaf.path()).masterShare().value();
        return part == QueueSettings.UNLIMITED
                ? leaf.entitlement().maximum()
                : base(leaf, shares.of(leaf)).scaleUp(part);
    }

    /** What a leaf's masters may hold however busy the other queues are, unless they have no limit. */
    Optional<Resources> assured(QueueView leaf) {
        double part = allocations.of(leaf.path()).masterShare().value();
        return part == QueueSettings.UNLIMITED
                ? Optional.empty()
                : Optional.of(leaf.entitlement().guarantee().scaleUp(part));
    }

    /**
     * Without an exception, busy queues whose shares are each smaller than a master would wait for ever. With an
     * unbounded one, their masters could fill the cluster and leave no room for a task.
     */
    private static boolean isAdmittedAsFirst(AskView master, QueueView queue) {
        QueueView root = queue.partition().root();
        return queue.usedByMasters().isNone()
                && (root.usedByMasters().isNone()
                        || fits(master, root, root.entitlement().maximum().scaleUp(FIRST_MASTERS_SHARE)));
    }

    /** Memory always counts, and another type if the calculator counts it. */
    private static boolean fits(AskView master, QueueView queue, Resources limit) {
        Resources excess =
                queue.usedByMasters().plus(master.shape()).minusOrZero(limit).min(master.shape());
        return excess.memory() == 0
                && queue.partition().share(excess, queue.partition().total()) == 0;
    }

    /** The share, with what is free within the maximum standing in for a type of which the queue has none. */
    private Resources base(QueueView queue, Resources share) {
        PartitionView partition = queue.partition();
        Resources standIn = partition
                .total()
                .minusOrZero(partition.root().used())
                .min(queue.entitlement().maximum());
        int types = partition.total().length();
        int sharedTypes = allocations.policyOver(queue).isByMemory(partition) ? 1 : types;
        return Resources.of(IntStream.range(0, types)
                .mapToLong(type -> type < sharedTypes && share.get(type) > 0 ? share.get(type) : standIn.get(type))
                .toArray());
    }
}
