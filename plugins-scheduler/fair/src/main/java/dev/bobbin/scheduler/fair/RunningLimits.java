package dev.bobbin.scheduler.fair;

import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.Headcount;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.Refusal.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The limits on running applications. An application counts from its first container until it ends. */
final class RunningLimits {
    /** The limits of the users that the file names, and of any other. They span all queues. */
    record OfUsers(Map<String, Limit<Integer>> named, Limit<Integer> others) {}

    private final Allocations allocations;
    private final Map<String, Integer> ofNamedUsers;

    RunningLimits(Allocations allocations) {
        this.allocations = allocations;
        ofNamedUsers = allocations.users().named().entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(
                        Map.Entry::getKey, user -> user.getValue().value()));
    }

    QueueLimits.Running stated(QueueView leaf) {
        List<Integer> ofQueues = new ArrayList<>();
        for (QueueView queue = leaf; queue != null; queue = queue.parent().orElse(null)) {
            ofQueues.add(allocations.of(queue.path()).running().value());
        }
        return new QueueLimits.Running(
                ofQueues, ofNamedUsers, allocations.users().others().value());
    }

    /** The nearest limit that keeps an application from starting, unless another does so for good. */
    Optional<Refusal> check(ApplicationView application) {
        if (application.hasStarted()) {
            return Optional.empty();
        }
        String user = application.user().name();
        OfUsers users = allocations.users();
        Optional<Refusal> refusal = consider(
                Optional.empty(),
                Reason.USER_APPLICATION_LIMIT,
                user,
                application.queue().partition().root().headcount(user),
                users.named().getOrDefault(user, users.others()));
        for (QueueView queue = application.queue();
                queue != null;
                queue = queue.parent().orElse(null)) {
            refusal = consider(
                    refusal,
                    Reason.QUEUE_APPLICATION_LIMIT,
                    queue.path(),
                    queue.headcount(),
                    allocations.of(queue.path()).running());
        }
        return refusal;
    }

    private static Optional<Refusal> consider(
            Optional<Refusal> earlier, Reason reason, String subject, Headcount count, Limit<Integer> limit) {
        return limit.value() == 0 || (earlier.isEmpty() && count.started() >= limit.value())
                ? Optional.of(Refusal.tooMany(reason, subject, count.started(), limit.value(), limit.setting()))
                : earlier;
    }
}
