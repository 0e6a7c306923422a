package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.harm.Finding;
import dev.bobbin.cluster.harm.HarmJudge;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.policy.OutcomeFigures.PolicyTime;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.policy.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Plays a change for as long as a harm takes to show, on the cluster's own work and on a load that is made up, since an idle cluster shows
 * nothing. The policies in force are played on the same only if there is something to compare.
 */
record HarmRehearsal(PendingChange change, PolicyState state, Snapshot sample) {
    private static final Duration STEP = Duration.ofSeconds(1);

    /** A play ends once the policies have taken so long. They are taken to be as slow for the rest of it. */
    private static final Duration LONGEST_POLICY_TIME = Duration.ofSeconds(5);

    private enum Load {
        REAL("On a copy of the cluster's work"),
        SYNTHETIC("With made-up demand in every queue");

        private final String opening;

        Load(String opening) {
            this.opening = opening;
        }
    }

    /**
     * The harms that are neither declared nor accepted, each with a sentence. Only a new choice of policies is played so. A start and a
     * rollback have nothing better to stay with.
     *
     * @throws ConfigurationException if a policy of the change fails
     */
    List<Finding> harms() {
        if (change.isStart() || change.isFlight() || newPolicies().isEmpty()) {
            PolicyRehearsal.check(change, state, sample);
            return List.of();
        }
        Set<Harm> ignored = new HashSet<>(change.excused(state));
        List<Finding> found = new ArrayList<>();
        for (Load load : Load.values()) {
            OutcomeFigures figures = play(change, load);
            List<Finding> findings = HarmJudge.suspicions(figures, ignored).isEmpty()
                    ? List.of()
                    : HarmJudge.judge(figures, baseline(load), ignored);
            findings.forEach(finding -> found.add(
                    new Finding(finding.harm(), load.opening + ", " + subject() + " " + finding.evidence() + ".")));
            findings.forEach(finding -> ignored.add(finding.harm()));
        }
        return found;
    }

    /** Throws {@link ConfigurationException} if there are any. */
    void refuseHarms(boolean isUpgrade) {
        List<Finding> harms = harms();
        if (harms.isEmpty()) {
            return;
        }
        throw new ConfigurationException(Stream.concat(
                        harms.stream()
                                .map(finding ->
                                        "The rehearsal shows " + finding.harm().label() + ". " + finding.evidence()),
                        Stream.of("To have it all the same, "
                                + remedy(harms.stream().map(Finding::harm).toList(), isUpgrade)))
                .toList());
    }

    /** An upgrade inherits what is accepted from the version in force, except for killing. */
    private String remedy(List<Harm> harms, boolean isUpgrade) {
        String option = "--accept " + harms.stream().map(Harm::label).collect(Collectors.joining(","));
        if (!isUpgrade) {
            return "add: " + option;
        }
        String kind = newPolicies().get(0).kind().label();
        return harms.contains(Harm.KILLING)
                ? "install it while another " + kind + " is in force, and then use it with: " + option
                : harms.stream()
                        .map(harm -> "bobbin policy accept " + kind + " " + harm.label())
                        .collect(Collectors.joining("; ", "first run: ", ""));
    }

    private List<PluginId> newPolicies() {
        return ProvenPolicies.changed(state.choices(), change.choices()).stream()
                .filter(PolicyKinds.OF_KERNEL::contains)
                .map(change.choices()::plugin)
                .toList();
    }

    private String subject() {
        return newPolicies().stream().map(policy -> "the " + policy.title()).collect(Collectors.joining(" with "));
    }

    /** Policies in force that hang excuse nothing. */
    private OutcomeFigures baseline(Load load) {
        try {
            return play(new PendingChange(change.loader(), state), load);
        } catch (ConfigurationException e) {
            return OutcomeFigures.NONE;
        }
    }

    private OutcomeFigures play(PendingChange played, Load load) {
        try (PolicyRehearsal rehearsal =
                new PolicyRehearsal(played, state, load == Load.REAL ? sample.rehearse() : sample.rehearseVacant())) {
            rehearsal.step(copy -> {
                if (load == Load.SYNTHETIC) {
                    copy.addLoad();
                }
                return copy.figures();
            });
            long steps = HarmJudge.WINDOW.dividedBy(STEP);
            long done = 0;
            for (; done < steps && rehearsal.policyTime().total().compareTo(LONGEST_POLICY_TIME) < 0; done++) {
                rehearsal.releaseAndRun(STEP);
            }
            return wholeWindow(
                    rehearsal.step(Rehearsal::figures).with(rehearsal.policyTime()), Math.max(1, done), steps);
        }
    }

    /** Stretches the time and the grants of a play that has ended early. What else it has shown stays as it is. */
    private static OutcomeFigures wholeWindow(OutcomeFigures part, long done, long steps) {
        PolicyTime time = part.policyTime();
        return new OutcomeFigures(
                HarmJudge.WINDOW,
                part.busy(),
                part.granted() * steps / done,
                part.running(),
                part.kills(),
                part.starved(),
                part.idle(),
                new PolicyTime(
                        time.total().multipliedBy(steps).dividedBy(done),
                        time.inLongCalls().multipliedBy(steps).dividedBy(done)));
    }
}
