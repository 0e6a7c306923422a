package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.UserView;
import dev.bobbin.api.view.WaitKind;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps ApplicationMasters from filling a leaf. A leaf's first master is always admitted.
 *
 * @param parts by partition. That of the default partition holds for those that have none
 */
record MasterResourceLimit(Map<String, Part> parts, UserShares shares, ParallelLimit parallel, Resources step) {
    /** The fraction that masters may take, and the property that sets it. */
    record Part(String key, double fraction) {}

    private Part partIn(QueueView queue) {
        return Objects.requireNonNull(parts.getOrDefault(queue.partition().name(), parts.get(PartitionView.DEFAULT)));
    }

    double fraction(QueueView queue) {
        return partIn(queue).fraction();
    }

    /** The limit as it stands in a leaf now, for checking any number of asks. */
    Bound in(QueueView queue) {
        return new Bound(queue);
    }

    /**
     * The total weight of the users who hold nothing in a leaf, and wait for something that they may have.
     *
     * @param enough where counting stops
     */
    double admissibleNewcomers(QueueView queue, double enough) {
        Bound bound = in(queue);
        boolean admitsUnstarted =
                parallel.checkQueues(queue, PlannedStarts.NONE).isEmpty();
        Set<UserView> counted = new HashSet<>();
        double total = 0;
        for (var wait : queue.waits().entrySet()) {
            WaitKind kind = wait.getKey();
            if (!(kind.hasStarted() || admitsUnstarted) || !bound.admitsFirstOf(kind, shares.greatestWeight())) {
                continue;
            }
            for (UserView user : wait.getValue()) {
                if (total >= enough) {
                    return total;
                }
                if (user.used().isNone()
                        && (kind.hasStarted()
                                || parallel.checkUser(queue, user.name(), PlannedStarts.NONE)
                                        .isEmpty())
                        && bound.admitsFirstOf(kind, shares.weight(user))
                        && counted.add(user)) {
                    total += shares.weight(user);
                }
            }
        }
        return total;
    }

    /** What a leaf's masters may hold however busy the other queues are. */
    Resources assured(QueueView queue) {
        return queue.entitlement().guarantee().scaleUp(fraction(queue)).roundUp(step);
    }

    /** What the masters of a user may hold who has a part of a leaf. */
    Resources ofUser(QueueView queue, double part) {
        return queue.entitlement()
                .guarantee()
                .scaleUp(fraction(queue) * (shares.factor() == UserShares.UNLIMITED ? 1 : shares.factor() * part))
                .min(queue.partition().total())
                .roundUp(step);
    }

    /** See {@link #in}. */
    final class Bound {
        private final QueueView queue;
        private final Resources queueLimit;
        private final int waitingUsers;

        private Bound(QueueView queue) {
            this.queue = queue;
            queueLimit = limitOf(queue);
            waitingUsers = queue.waitingUsers();
        }

        /** Whether a user of some weight who holds nothing could have what such an application waits for. */
        private boolean admitsFirstOf(WaitKind kind, double weight) {
            Resources ofAll = queue.usedByMasters();
            return kind.master()
                    .filter(shape -> !ofAll.isNone()
                            && (exceeds(ofAll.plus(shape), queueLimit) || exceeds(shape, ofUser(weight))))
                    .isEmpty();
        }

        private boolean exceeds(Resources wanted, Resources limit) {
            return wanted.memory() > limit.memory() || queue.partition().share(wanted, limit) > 1;
        }

        Optional<Refusal> check(AskView ask, PlannedStarts planned) {
            Resources ofAll = planned.masters(queue);
            if (ofAll.isNone()) {
                return Optional.empty();
            }
            if (exceeds(ofAll.plus(ask.shape()), queueLimit)) {
                return refuse(Refusal.Reason.QUEUE_MASTER_LIMIT, queue.path(), ofAll, queueLimit);
            }
            UserView user = ask.application().user();
            Resources own = planned.masters(user);
            Resources userLimit = ofUser(shares.weight(user));
            return exceeds(own.plus(ask.shape()), userLimit)
                    ? refuse(Refusal.Reason.USER_MASTER_LIMIT, user.name(), own, userLimit)
                    : Optional.empty();
        }

        private Optional<Refusal> refuse(Refusal.Reason reason, String subject, Resources used, Resources limit) {
            return Optional.of(new Refusal(
                    reason,
                    Refusal.Outlook.NOT_NOW,
                    subject,
                    used,
                    limit,
                    partIn(queue).key()));
        }

        Resources ofQueue() {
            return queueLimit;
        }

        Resources ofUser(double weight) {
            double equalPart = Math.max(shares.leastFraction(), 1.0 / Math.max(1, waitingUsers));
            return MasterResourceLimit.this.ofUser(queue, Math.min(1, equalPart * weight));
        }
    }

    private Resources limitOf(QueueView queue) {
        return reach(queue)
                .roundDown(step)
                .max(queue.entitlement().guarantee())
                .scaleUp(fraction(queue))
                .roundUp(step);
    }

    /** The most that a queue could hold, given what others hold now. */
    private static Resources reach(QueueView queue) {
        Resources maximum = queue.entitlement().maximum();
        return queue.parent()
                .map(parent -> reach(parent)
                        .minusOrZero(parent.used().minus(queue.used()))
                        .min(maximum))
                .orElse(maximum);
    }
}
