package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Bounds how many applications run at once. The others wait.
 *
 * @param ofQueues the quota of a queue, and then of each ancestor
 * @param ofUsers across all queues, for the users who have their own
 */
record ParallelLimit(List<Quota> ofQueues, Map<String, Integer> ofUsers, Quota ofOtherUsers) {
    private static final String USER = CapacityKeys.PREFIX + "user.";
    private static final String SUFFIX = "." + CapacityKeys.PARALLEL_APPLICATIONS;

    static ParallelLimit ofUsers(CapacitySettings settings) {
        Quota usual = unlimited().overriddenBy(settings, USER + CapacityKeys.PARALLEL_APPLICATIONS);
        Map<String, Integer> own = new HashMap<>();
        for (String user : settings.between(USER, SUFFIX)) {
            Quota quota = usual.overriddenBy(settings, USER + user + SUFFIX);
            if (!quota.equals(usual)) {
                own.put(user, quota.most());
            }
        }
        return new ParallelLimit(List.of(), Map.copyOf(own), usual);
    }

    private static Quota unlimited() {
        return new Quota(Integer.MAX_VALUE, "");
    }

    /** The limit of a child. */
    ParallelLimit below(QueueKeys child, CapacitySettings settings) {
        Quota own = unlimited()
                .overriddenBy(settings, CapacityKeys.PREFIX + CapacityKeys.PARALLEL_APPLICATIONS)
                .overriddenBy(settings, child.key(CapacityKeys.PARALLEL_APPLICATIONS));
        return new ParallelLimit(
                Stream.concat(Stream.of(own), ofQueues.stream()).toList(), ofUsers, ofOtherUsers);
    }

    Optional<Refusal> check(ApplicationView application, PlannedStarts planned) {
        if (application.hasStarted()) {
            return Optional.empty();
        }
        QueueView leaf = application.queue();
        return checkQueues(leaf, planned)
                .or(() -> checkUser(leaf, application.user().name(), planned));
    }

    QueueLimits.Running stated() {
        return new QueueLimits.Running(ofQueues.stream().map(Quota::most).toList(), ofUsers, ofOtherUsers.most());
    }

    /** Why no further application may start in a leaf. */
    Optional<Refusal> checkQueues(QueueView leaf, PlannedStarts planned) {
        QueueView queue = leaf;
        for (Quota quota : ofQueues) {
            int running = planned.started(queue);
            if (running >= quota.most()) {
                return refuse(Refusal.Reason.QUEUE_APPLICATION_LIMIT, queue.path(), running, quota);
            }
            queue = queue.parent().isPresent() ? queue.parent().get() : queue;
        }
        return Optional.empty();
    }

    /** Why no further application of a user may start. */
    Optional<Refusal> checkUser(QueueView leaf, String user, PlannedStarts planned) {
        Integer own = ofUsers.get(user);
        Quota quota = own == null ? ofOtherUsers : new Quota(own, USER + user + SUFFIX);
        int running = planned.started(leaf.partition().root(), user);
        return running >= quota.most()
                ? refuse(Refusal.Reason.USER_APPLICATION_LIMIT, user, running, quota)
                : Optional.empty();
    }

    private static Optional<Refusal> refuse(Refusal.Reason reason, String subject, int running, Quota quota) {
        return Optional.of(Refusal.tooMany(reason, subject, running, quota.most(), quota.key()));
    }
}
