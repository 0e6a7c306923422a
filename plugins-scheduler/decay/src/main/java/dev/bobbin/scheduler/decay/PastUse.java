package dev.bobbin.scheduler.decay;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AccountView;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The decayed service of queues and users, each read once in a period. Ranks that are given at different moments would otherwise
 * differ by the time between them, and one user's applications would lose their order.
 */
final class PastUse {
    private static final long PERIOD_MILLIS = 10_000;

    private record QueueName(String partition, String path) {
        QueueName(QueueView queue) {
            this(queue.partition().name(), queue.path());
        }
    }

    private record UserName(QueueName leaf, String name) {}

    private final Map<QueueName, Double> overuses = new HashMap<>();
    private final Map<UserName, Double> users = new HashMap<>();
    private long staleAt;

    /** An amount as a part of a queue's partition, by the calculator in force. */
    static double share(QueueView queue, Resources amount) {
        return queue.partition().share(amount, queue.partition().total());
    }

    /** The part of its partition that a queue has had, on an average that favours recent times. */
    double of(QueueView queue) {
        return of(queue, queue.partition());
    }

    private static double of(AccountView account, PartitionView partition) {
        double meanLife = partition.halfLife().toSeconds() / Math.log(2);
        return partition.share(account.decayedService(), partition.total().scale(meanLife));
    }

    /** The same for an application's user, in its leaf. */
    double ofUser(ApplicationView application) {
        QueueView leaf = application.queue();
        expire(leaf.partition());
        return users.computeIfAbsent(
                new UserName(new QueueName(leaf), application.user().name()),
                unused -> of(application.user(), leaf.partition()));
    }

    /** A queue's part of what it and its siblings have had, over its part of their guarantees: 1 if it has had just its due. */
    double overuse(QueueView queue) {
        expire(queue.partition());
        if (!overuses.containsKey(new QueueName(queue))) {
            compare(queue.parent().orElseThrow().children());
        }
        return overuses.getOrDefault(new QueueName(queue), 0.0);
    }

    /** Nothing is due to a sibling that has had nothing and wants nothing. */
    private void compare(List<? extends QueueView> siblings) {
        double had = 0;
        double guaranteed = 0;
        for (QueueView queue : siblings) {
            double use = of(queue);
            had += use;
            guaranteed += use > 0 || !queue.pending().isNone() ? guarantee(queue) : 0;
        }
        for (QueueView queue : siblings) {
            double due = had * guarantee(queue);
            overuses.put(new QueueName(queue), due == 0 ? 0 : of(queue) * guaranteed / due);
        }
    }

    private static double guarantee(QueueView queue) {
        return share(queue, queue.entitlement().guarantee());
    }

    /** When the figures that were last given are read again. */
    long staleAt() {
        return staleAt;
    }

    private void expire(PartitionView partition) {
        if (partition.now() >= staleAt) {
            staleAt = partition.now() + PERIOD_MILLIS;
            overuses.clear();
            users.clear();
        }
    }
}
