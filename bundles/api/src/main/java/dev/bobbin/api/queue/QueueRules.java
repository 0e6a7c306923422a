package dev.bobbin.api.queue;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.UserView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The rules that go with a queue tree. They are pure functions, called on the scheduling thread, and never for a
 * draining queue.
 */
@ConsumerType
public interface QueueRules {
    /** Picks the queue of a new application. */
    QueueChoice choose(Applicant applicant, QueueCatalogue queues);

    /**
     * Whether a rule decides what {@link #choose} gives, and not just the queue that the application names. One that is submitted on
     * another user's behalf is placed as its submitter's if no rule is for that user.
     */
    default boolean hasRuleFor(Applicant applicant, QueueCatalogue queues) {
        return true;
    }

    /** Says, in a sentence, why a leaf can take no further application for now, whether it is submitted or moved. */
    default Optional<String> crowding(Applicant applicant, QueueView leaf) {
        return Optional.empty();
    }

    /**
     * The priority of a user's applications in a leaf, if they name none; empty for {@link QueueTerms#defaultPriority}. It is asked
     * only under access lists.
     */
    default OptionalInt defaultPriority(User user, QueueView leaf) {
        return OptionalInt.empty();
    }

    /** Says, in a sentence, why a user may not give an application in a leaf a priority. It is asked only under access lists. */
    default Optional<String> objectionToPriority(User user, QueueView leaf, int priority) {
        return Optional.empty();
    }

    /** The most that all queues together may hold of a partition. It is asked before each division. */
    default Resources rootMaximum(PartitionView partition) {
        return partition.total();
    }

    /**
     * Divides a parent's entitlement. The kernel works down from the root, which is entitled to its {@link #rootMaximum},
     * whenever the tree or the partition's total changes.
     *
     * @param children the paths of the parent's children, with those that {@link #choose} has created
     * @return an entitlement for each, in the same order
     */
    List<Entitlement> divide(QueueView parent, List<String> children);

    /**
     * Applies limits other than the queue maximums, which the kernel checks itself, to one more container of an ask. A
     * refused ask is tried again when usage in its leaf falls, a user there stops waiting, or entitlements change;
     * when another ask there is refused after usage has risen; and otherwise once a second, or less often
     * where thousands are refused.
     */
    default Optional<Refusal> limit(AskView ask) {
        return Optional.empty();
    }

    /**
     * Whether {@link #limit} goes by the kind of an ask alone, which lets the kernel retry thousands of refused asks at the cost
     * of one. Asks of a leaf are of one kind if they agree in {@link AskView#shape}, {@link AskView#gpuNeeds}, {@link
     * AskView#isMaster} and {@link ApplicationView#hasStarted}. A refusal for a user's limit must then hold for all such asks of
     * that user, and one for a queue's limit on masters or applications for those of any user. Asked once.
     */
    default boolean limitsByKind() {
        return false;
    }

    /** How much more {@link #limit} would let an application have; empty for no bound. */
    default Optional<Resources> headroom(ApplicationView application) {
        return Optional.empty();
    }

    /**
     * States what {@link #limit} holds a queue to, after each division and whatever the queue holds. If it is empty, only the
     * maximum binds the queue once it drains, and it is granted nothing while these rules fail.
     */
    default Optional<QueueLimits> limits(QueueView queue) {
        return Optional.empty();
    }

    /**
     * Settings and limits of a queue, for Hadoop's REST route {@code scheduler} and by its names, such as {@code userLimitFactor}.
     * A value is a {@link String}, a {@link Boolean}, an {@link Integer}, a {@link Double} or {@link Resources}.
     */
    default Map<String, Object> describe(QueueView queue) {
        return Map.of();
    }

    /** Like {@link #describe(QueueView)}, for one user of a leaf. */
    default Map<String, Object> describe(QueueView leaf, UserView user) {
        return Map.of();
    }

    /** The properties that divide a labelled partition, for the explanation of a wait there. */
    default Optional<PartitionSettings> partitionSettings(QueueView queue) {
        return Optional.empty();
    }

    /** The names of the properties that set a queue's guarantee and its maximum in one partition. */
    record PartitionSettings(String guarantee, String maximum) {
        /** Refuses nulls. */
        public PartitionSettings {
            Objects.requireNonNull(guarantee);
            Objects.requireNonNull(maximum);
        }
    }

    /**
     * How long a container that borrows a non-exclusive partition is warned before it gives way to labelled work; empty if it
     * never has to.
     */
    default Optional<Duration> recallGrace() {
        return Optional.of(Duration.ofSeconds(15));
    }
}
