package dev.bobbin.api.queue;

import dev.bobbin.api.resource.Resources;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a queue's rules hold it to in one partition, as plain values. The kernel applies them when it cannot ask the
 * rules: while the queue drains, and while the rules fail. It scales the amounts with the partition, except the ceiling.
 *
 * @param ceiling what the queue's maximum never exceeds, however the partition grows; zero in a type that has no such bound
 * @param isPreemptable whether a leaf may lose what it holds beyond its guarantee
 * @param masters what the ApplicationMasters of a leaf may hold together; its first is always admitted
 */
public record QueueLimits(
        Resources ceiling,
        boolean isPreemptable,
        Running running,
        Optional<Resources> masters,
        Optional<PerUser> perUser) {
    /** Nothing but the queue's maximum binds. */
    public static final QueueLimits NONE =
            new QueueLimits(Resources.NONE, true, Running.UNLIMITED, Optional.empty(), Optional.empty());

    public QueueLimits {
        Stream.of(ceiling, running, masters, perUser).forEach(Objects::requireNonNull);
    }

    /**
     * How many applications may be running when one in a leaf is to start.
     *
     * @param ofQueues in the leaf, and then in each ancestor
     * @param ofNamedUsers of one user, across all queues
     */
    public record Running(List<Integer> ofQueues, Map<String, Integer> ofNamedUsers, int ofOtherUsers) {
        /** Any number. */
        public static final Running UNLIMITED = new Running(List.of(), Map.of(), Integer.MAX_VALUE);

        public Running {
            ofQueues = List.copyOf(ofQueues);
            ofNamedUsers = Map.copyOf(ofNamedUsers);
        }
    }

    /**
     * How a leaf is shared among its users.
     *
     * @param most what a user of weight 1 may hold who has the leaf to themselves, and then one more container
     * @param masters what that user's ApplicationMasters may hold
     * @param leastFraction the part of the leaf below which other waiting users do not push a user's limit
     * @param weights by user; others weigh 1
     */
    public record PerUser(Resources most, Resources masters, double leastFraction, Map<String, Double> weights) {
        public PerUser {
            Stream.of(most, masters).forEach(Objects::requireNonNull);
            weights = Map.copyOf(weights);
        }
    }
}
