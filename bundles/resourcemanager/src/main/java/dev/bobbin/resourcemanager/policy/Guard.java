package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.kernel.policy.PolicyReport.Failure;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.Event;
import dev.bobbin.resourcemanager.history.Event.Action;
import dev.bobbin.resourcemanager.history.Event.Subject;
import dev.bobbin.resourcemanager.history.History;
import dev.bobbin.resourcemanager.policy.WayBack.Step;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows up on the kernel, which puts its own policy in the place of one that fails. The last good policy takes over,
 * and becomes the stored choice, so that neither a refresh nor a restart brings the failed one back.
 */
final class Guard {
    private static final Logger LOG = LoggerFactory.getLogger(Guard.class);
    private static final ChangeRequest REQUEST = ChangeRequest.by("guard");

    private final Stage stage;
    private final History history;
    private final Queue<Failure> failures = new ConcurrentLinkedQueue<>();

    /** Queue rules that nothing can replace may go on failing, and must not fill the history. */
    private Optional<Pick> faultyRules = Optional.empty();

    Guard(Stage stage, History history) {
        this.stage = stage;
        this.history = history;
    }

    /** Called on the kernel's thread. */
    void hear(Failure failure) {
        failures.add(failure);
    }

    /** Whether the kernel has dropped a policy that the stage still takes to be in force. */
    boolean isBehind() {
        return failures.stream().anyMatch(failure -> !failure.isQueuePlan());
    }

    /** Deals with the failures so far. It takes its turn with the stage's other changes. */
    void catchUp() {
        Choices failing = stage.cast().choices();
        for (Failure failure :
                Stream.generate(failures::poll).takeWhile(Objects::nonNull).toList()) {
            (failure.isQueuePlan() ? failing.queues() : Optional.of(failing.pick(failure.kind())))
                    .filter(pick -> pick.name().equals(failure.name()))
                    .filter(stage.cast().choices()::include)
                    .ifPresent(pick -> replace(pick, failure));
        }
    }

    private void replace(Pick failed, Failure failure) {
        String cause = (failure.isQueuePlan()
                        ? "The queue rules of "
                        : "The " + failed.kind().label() + " ") + failed.name() + " " + failure.cause();
        Cast cast = stage.cast();
        Predicate<Step> isTainted = step -> step.policy().equals(failed)
                || (failure.isQueuePlan() && step.queues().equals(Optional.of(failed)));
        if (failure.isQueuePlan() && cast.wayBack().of(failed.kind()).stream().allMatch(isTainted)) {
            noteFaultyRules(failed, failure, cause);
            return;
        }
        stage.amend(
                failure.isQueuePlan() ? cast.choices() : cast.choices().with(Pick.fallback(failed.kind())),
                cast.wayBack().without(isTainted));
        Optional<Duration> pause = restoreLastGood(failed);
        Pick successor = stage.cast().choices().pick(failed.kind());
        if (failure.isQueuePlan() && pause.isEmpty()) {
            noteFaultyRules(failed, failure, cause);
            return;
        }
        history.add(new Event(
                failure.at(),
                Action.ROLLBACK,
                false,
                successor.subject(),
                failed.subject(),
                REQUEST,
                cause,
                pause.orElse(Duration.ZERO)));
        LOG.warn("{}. The {} is now {}", cause, failed.kind().label(), successor.name());
    }

    private Optional<Duration> restoreLastGood(Pick failed) {
        for (Step step : stage.cast().wayBack().of(failed.kind())) {
            try {
                return Optional.of(stage.restore(step));
            } catch (ConfigurationException e) {
                history.add(Event.refusal(
                        Action.ROLLBACK, step.policy().subject(), REQUEST, String.valueOf(e.getMessage())));
            }
        }
        return Optional.empty();
    }

    private void noteFaultyRules(Pick owner, Failure failure, String cause) {
        if (!faultyRules.equals(Optional.of(owner))) {
            faultyRules = Optional.of(owner);
            history.add(new Event(
                    failure.at(), Action.FAULT, false, owner.subject(), Subject.NONE, REQUEST, cause, Duration.ZERO));
            LOG.warn("{}. Their queues stay, as there are no others to go back to", cause);
        }
    }
}
