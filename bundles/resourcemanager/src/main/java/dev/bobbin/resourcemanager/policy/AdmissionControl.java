package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.kernel.policy.PolicyReport.Failure;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts submissions to the admission policies in force, and adds others to a change. */
final class AdmissionControl {
    private static final Logger LOG = LoggerFactory.getLogger(AdmissionControl.class);

    private final PolicySwapper swapper;
    private AdmissionWatch watch = new AdmissionWatch(List.of());

    AdmissionControl(PolicySwapper swapper) {
        this.swapper = swapper;
    }

    /** That of the chain in force. */
    synchronized AdmissionWatch watch() {
        List<PluginId> chain = swapper.store().state().choices().admission().chain();
        watch = watch.isOf(chain) ? watch : new AdmissionWatch(chain);
        return watch;
    }

    /** As {@link AdmissionChain#review}. It waits for no change. */
    Submission review(Submission submission) {
        AdmissionWatch counts = watch();
        PolicyState state = swapper.store().state();
        Submission admitted = state.admission()
                .review(submission, this::record, refuser -> counts.refused(submission, isExcused(refuser, state)));
        counts.admitted();
        return admitted;
    }

    private static boolean isExcused(GuardedAdmission policy, PolicyState state) {
        return state.accepted().of(policy.id()).contains(Harm.REFUSAL)
                || policy.declared().stream().anyMatch(declared -> declared.harm() == Harm.REFUSAL);
    }

    private void record(PluginId policy, Failure failure) {
        String cause = "The admission policy " + policy.name() + " " + failure.cause();
        swapper.history()
                .add(new PolicyEvent(
                        failure.at(),
                        Action.FAULT,
                        false,
                        policy.subject(),
                        Subject.NONE,
                        ChangeRequest.by("guard"),
                        cause,
                        Duration.ZERO));
        LOG.error("{}. It stays in force, and each submission that it fails on is refused", cause);
    }

    /** A chain replaces the whole of the one before, which is easily overlooked. */
    void use(List<AvailablePlugin> plugins, PendingChange change) {
        for (PluginId before : swapper.store().state().choices().admission().chain()) {
            if (plugins.stream().noneMatch(plugin -> plugin.name().equals(before.name()))) {
                change.warn("The admission policy " + before.name() + " is not in this list, so it no longer applies.");
            }
        }
        change.setAdmission(loader -> loader.load(plugins), configuredNow());
    }

    /** Returns false if there is no former chain, or not all of it is still installed. */
    boolean rollBack(PendingChange change) {
        Optional<List<PluginId>> former = swapper.store()
                .state()
                .choices()
                .admission()
                .former()
                .filter(chain ->
                        chain.stream().allMatch(id -> id.in(swapper.host()).isPresent()));
        former.ifPresent(chain -> change.setAdmission(loader -> loader.loadAgain(chain, false), configuredNow()));
        return former.isPresent();
    }

    /** What the files ask for now, unless they are in the middle of an edit. */
    private String configuredNow() {
        Configuration configuration = swapper.store().state().configuration();
        try {
            return AdmissionChoice.configuredIn(configuration.reloaded().settings());
        } catch (ConfigurationException e) {
            return AdmissionChoice.configuredIn(configuration.settings());
        }
    }
}
