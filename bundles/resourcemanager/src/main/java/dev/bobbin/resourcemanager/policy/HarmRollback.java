package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.harm.Baseline;
import dev.bobbin.cluster.harm.Finding;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.policy.RollbackChain.Target;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries the ways back of the policies on probation, and takes them. Only the taking needs the {@link ChangeLock}. */
record HarmRollback(PolicySwapper swapper) {
    private static final Logger LOG = LoggerFactory.getLogger(HarmRollback.class);

    /** Those of the kernel's policies on probation that have one. */
    static List<Target> waysBack(PolicyState state) {
        return PolicyKinds.OF_KERNEL.stream()
                .filter(state.proven().onProbation()::contains)
                .flatMap(kind -> state.proven().wayBack(kind).stream())
                .toList();
    }

    /** What the ways back make of a snapshot. Empty if they fail, hang or take too long. */
    Optional<OutcomeFigures> play(PolicyState state, long running) {
        PendingChange change = new PendingChange(swapper.loader(), state);
        for (Target target : waysBack(state)) {
            change.add(new PolicyChoices.Choice(target.policy(), ""));
            if (target.policy().kind() == PluginKind.SCHEDULER) {
                change.inheritQueues(target.queueOwner());
            }
        }
        Baseline baseline = new Baseline(running, System::nanoTime);
        try (PolicyRehearsal rehearsal =
                new PolicyRehearsal(change, state, swapper.cluster().sample())) {
            boolean goesOn = true;
            while (goesOn) {
                goesOn = rehearsal.step(baseline::step);
            }
        } catch (ConfigurationException e) {
            LOG.warn("Could not play the policies from before the probation: {}", e.getMessage());
            return Optional.empty();
        }
        return baseline.figures();
    }

    /** Has the kernel drop them as it does those that fail. The next holder of the lock restores their ways back. */
    void dismiss(PolicyState state, String cause) {
        swapper.cluster()
                .run(kernel -> waysBack(state)
                        .forEach(target ->
                                kernel.policies().dismiss(target.policy().kind(), cause)));
    }

    /** The chain from before the probation, if it still loads and admits the submissions of several users. */
    Optional<AdmissionChain> chainThatAdmits(PolicyState state, List<Submission> refused) {
        PendingChange change = new PendingChange(swapper.loader(), state);
        state.proven()
                .admissionWayBack()
                .ifPresent(chain -> change.setAdmission(loader -> loader.loadAgain(chain, false), ""));
        try {
            change.policies();
        } catch (ConfigurationException e) {
            LOG.warn("Could not load the admission policies from before the probation: {}", e.getMessage());
            return Optional.empty();
        }
        return change.admission()
                .filter(chain ->
                        refused.stream().filter(each -> admits(chain, each)).count() >= AdmissionWatch.FEWEST_USERS);
    }

    private static boolean admits(AdmissionChain chain, Submission submission) {
        try {
            chain.review(submission);
            return true;
        } catch (KernelException refusal) {
            return false;
        }
    }

    /** The configured choice stays as it is, so that a refresh does not bring the harmful chain back. */
    void restore(AdmissionChain chain, Finding finding) {
        PolicyState state = swapper.store().state();
        AdmissionChoice harmful = state.choices().admission();
        AdmissionChoice restored = new AdmissionChoice(chain.plugins(), harmful.configured(), Optional.empty());
        PolicyState next = state.returnedTo(
                state.choices().with(restored), state.rollbacks().without(target -> false), List.of());
        swapper.store().set(next.with(chain));
        String cause = "The admission by " + harmful.name() + " did harm on probation. " + PolicyWatch.describe(finding)
                + " The admission before it takes them.";
        swapper.history()
                .add(new PolicyEvent(
                        System.currentTimeMillis(),
                        Action.ROLLBACK,
                        false,
                        restored.subject(),
                        harmful.subject(),
                        AutomaticRollback.REQUEST,
                        cause,
                        Duration.ZERO));
        LOG.warn("{} Admission is now by {}", cause, restored.name());
    }
}
