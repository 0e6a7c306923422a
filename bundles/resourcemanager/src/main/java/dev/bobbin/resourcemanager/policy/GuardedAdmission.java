package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.admission.AdmissionPlugin;
import dev.bobbin.api.admission.AdmissionPolicy;
import dev.bobbin.api.admission.Decision;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.protocol.SubmissionUnderReview;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginExecutor;
import dev.bobbin.host.PluginFailure;
import dev.bobbin.kernel.policy.PolicyReport.Failure;
import dev.bobbin.kernel.protocol.KernelException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;

/**
 * One admission policy, whose failure refuses the submission at hand. It is never put out of force for that, or a submission
 * that makes it fail would open the way for all others. Thread-safe.
 */
final class GuardedAdmission {
    private final PluginId id;
    private final AdmissionPolicy policy;
    private final List<DeclaredHarm> declared;
    private final PluginExecutor executor;
    private final Duration timeout;

    /** Bounds the threads that a policy can take with it when it hangs. */
    private final Semaphore calls = new Semaphore(PluginExecutor.MAX_ABANDONED, true);

    private final AtomicReference<Optional<Failure>> lastFailure = new AtomicReference<>(Optional.empty());

    private GuardedAdmission(
            PluginId id,
            AdmissionPolicy policy,
            List<DeclaredHarm> declared,
            PluginExecutor executor,
            Duration timeout) {
        this.id = id;
        this.policy = policy;
        this.declared = declared;
        this.executor = executor;
        this.timeout = timeout;
    }

    /** Fails as {@link PolicyLoader#call} does. */
    static GuardedAdmission load(PolicyLoader loader, AvailablePlugin plugin, PluginContext context) {
        PluginId id = PluginId.of(plugin);
        AdmissionPolicy policy = loader.call(
                id,
                "failed to start",
                () -> Objects.requireNonNull(
                        ((AdmissionPlugin) plugin.plugin()).create(context), "create returned null"));
        List<DeclaredHarm> declared =
                loader.call(id, "failed to start", () -> DeclaredHarm.of(id, Map.copyOf(policy.declaredHarms())));
        return new GuardedAdmission(id, policy, declared, loader.executor(), PolicyLoader.timeout(context.settings()));
    }

    /** Refuses everything, in the place of a policy that cannot be had. */
    static GuardedAdmission missing(PolicyLoader loader, PluginId id, String cause) {
        Decision refusal = Decision.refuse("it did not start, so nothing is admitted. Tell an administrator.");
        GuardedAdmission standIn =
                new GuardedAdmission(id, submission -> refusal, List.of(), loader.executor(), loader.timeout());
        standIn.note("did not start: " + cause);
        return standIn;
    }

    PluginId id() {
        return id;
    }

    List<DeclaredHarm> declared() {
        return declared;
    }

    Optional<Failure> lastFailure() {
        return Objects.requireNonNull(lastFailure.get());
    }

    /** As {@link AdmissionChain#review}. */
    Submission review(Submission submission, BiConsumer<PluginId, Failure> firstFailure) {
        SubmissionUnderReview view = new SubmissionUnderReview(submission);
        awaitTurn();
        try {
            return view.after(
                    id.name(),
                    executor.call(
                            id.origin(),
                            timeout,
                            () -> Objects.requireNonNull(policy.admit(view), "admit returned null")));
        } catch (PluginFailure failure) {
            if (note(String.valueOf(failure.getMessage()))) {
                firstFailure.accept(id, lastFailure().orElseThrow());
            }
            throw undecided("has failed on this submission, which is therefore refused. See: bobbin policy");
        } finally {
            calls.release();
        }
    }

    private void awaitTurn() {
        try {
            if (!calls.tryAcquire(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                throw undecided("is too busy to look at this submission. Try again.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new KernelException(KernelException.Fault.UNAVAILABLE, "The ResourceManager is stopping.");
        }
    }

    /** Returns whether it is the first. */
    private boolean note(String cause) {
        Failure failure = new Failure(PluginKind.ADMISSION, id.name(), cause, System.currentTimeMillis(), false);
        return Objects.requireNonNull(lastFailure.getAndSet(Optional.of(failure)))
                .isEmpty();
    }

    private KernelException undecided(String cause) {
        return new KernelException(
                KernelException.Fault.ACCESS_DENIED, "The admission policy " + id.name() + " " + cause);
    }
}
