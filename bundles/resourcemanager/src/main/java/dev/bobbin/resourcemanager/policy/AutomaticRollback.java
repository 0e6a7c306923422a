package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.kernel.policy.PolicyReport.Failure;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import dev.bobbin.resourcemanager.history.PolicyHistory;
import dev.bobbin.resourcemanager.policy.RollbackChain.Target;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows up on the kernel's guard, which puts the fallback in the place of a policy that fails. The last proven policy takes
 * over, and becomes the stored choice, so that neither a refresh nor a restart brings the failed one back.
 */
final class AutomaticRollback {
    private static final Logger LOG = LoggerFactory.getLogger(AutomaticRollback.class);
    static final ChangeRequest REQUEST = ChangeRequest.by("guard");

    private final PolicySwapper swapper;
    private final PolicyStore store;
    private final PolicyHistory history;

    /** Queue rules that nothing can replace may go on failing, and must not fill the history. */
    private Optional<PluginId> faultyRules = Optional.empty();

    AutomaticRollback(PolicySwapper swapper) {
        this.swapper = swapper;
        store = swapper.store();
        history = swapper.history();
    }

    /** Deals with the failures so far. The caller holds the {@link ChangeLock}. */
    void run() {
        PolicyChoices atFailure = store.state().choices();
        for (Failure failure : Stream.generate(swapper.failures()::poll)
                .takeWhile(Objects::nonNull)
                .toList()) {
            (failure.isQueuePlan() ? atFailure.queueOwner() : Optional.of(atFailure.plugin(failure.kind())))
                    .filter(id -> id.name().equals(failure.name()))
                    .filter(store.state().choices()::include)
                    .ifPresent(
                            failure.isQueuePlan() ? id -> replaceRules(id, failure) : id -> replacePolicy(id, failure));
        }
    }

    private void replacePolicy(PluginId failed, Failure failure) {
        store.ruleOut(target -> target.policy().equals(failed));
        store.set(
                store.state().choices().with(PluginId.fallback(failed.kind())),
                store.state().rollbacks());
        Duration pause = restoreLastGood(failed.kind()).orElse(Duration.ZERO);
        recordRollback(failed, failure, "The " + failed.title() + " " + failure.cause(), pause);
    }

    /** The fallback has no queues to offer, so the rules stay unless an earlier scheduler's can be had. */
    private void replaceRules(PluginId owner, Failure failure) {
        String cause = "The queue rules of " + owner.name() + " " + failure.cause();
        if (store.state().proven().waysBack(owner.kind()).stream().anyMatch(target -> !target.needs(owner))) {
            store.ruleOut(target -> target.needs(owner));
            Optional<Duration> pause = restoreLastGood(owner.kind());
            if (pause.isPresent()) {
                recordRollback(owner, failure, cause, pause.get());
                return;
            }
        }
        if (!faultyRules.equals(Optional.of(owner))) {
            faultyRules = Optional.of(owner);
            history.add(new PolicyEvent(
                    failure.at(), Action.FAULT, false, owner.subject(), Subject.NONE, REQUEST, cause, Duration.ZERO));
            LOG.warn("{}. Their queues stay, as there are no others to go back to", cause);
        }
    }

    private Optional<Duration> restoreLastGood(PluginKind kind) {
        for (Target target : store.state().proven().waysBack(kind)) {
            try {
                return Optional.of(swapper.restore(target));
            } catch (ConfigurationException e) {
                history.add(PolicyEvent.refusal(Action.ROLLBACK, target.policy().subject(), REQUEST, e));
            }
        }
        return Optional.empty();
    }

    private void recordRollback(PluginId failed, Failure failure, String cause, Duration pause) {
        PluginId successor = store.state().choices().plugin(failed.kind());
        history.add(new PolicyEvent(
                failure.at(), Action.ROLLBACK, false, successor.subject(), failed.subject(), REQUEST, cause, pause));
        LOG.warn("{}. The {} is now {}", cause, failed.kind().label(), successor.name());
    }
}
