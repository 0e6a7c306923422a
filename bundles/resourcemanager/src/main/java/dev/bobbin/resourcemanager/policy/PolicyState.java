package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import dev.bobbin.resourcemanager.policy.RollbackChain.Target;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The policies in force and those before them, at one moment. Immutable, so that reports and rehearsals need no lock.
 *
 * @param adopted each of them as it last went into the kernel, if it has since the start
 * @param swaps how often the choice of the kernel's policies has changed since then
 */
record PolicyState(
        Configuration configuration,
        PolicyChoices choices,
        RollbackChain rollbacks,
        Map<PluginId, LoadedPolicy> adopted,
        AdmissionChain admission,
        ProvenPolicies proven,
        AcceptedHarms accepted,
        long swaps) {
    /** Before any of the choices has gone into the kernel. */
    static PolicyState read(Configuration configuration, Properties stored) {
        return new PolicyState(
                configuration,
                PolicyChoices.read(stored),
                RollbackChain.read(stored),
                Map.of(),
                AdmissionChain.EMPTY,
                ProvenPolicies.read(stored),
                AcceptedHarms.read(stored),
                0);
    }

    Properties toProperties() {
        Properties stored = new Properties();
        choices.write(stored);
        rollbacks.write(stored);
        proven.write(stored);
        accepted.write(stored);
        return stored;
    }

    Optional<LoadedPolicy> policy(PluginId id) {
        return Optional.ofNullable(adopted.get(id));
    }

    Optional<LoadedPolicy> inForce(PluginKind kind) {
        return policy(choices.plugin(kind));
    }

    /** The scheduler whose queues are in force. */
    Optional<LoadedPolicy> queueOwner() {
        return choices.queueOwner().flatMap(this::policy);
    }

    /** What settings ask for in one kind, beside the queues in force. */
    String configured(PluginKind kind, Settings settings) {
        return ConfiguredPolicy.of(kind, settings, queueOwner().flatMap(LoadedPolicy::calculatorHint))
                .asWritten();
    }

    ProbationSettings probationSettings() {
        return ProbationSettings.from(configuration.settings());
    }

    /** The policies in force that have yet to prove themselves, with the owner of the scheduler's queues. */
    List<PluginId> unproven() {
        return PolicyKinds.ALL.stream()
                .filter(proven.onProbation()::contains)
                .flatMap(kind -> kind == PluginKind.ADMISSION
                        ? choices.plugins(kind).stream()
                        : Target.of(choices, kind).plugins())
                .toList();
    }

    List<DeclaredHarm> declared(PluginKind kind) {
        return kind == PluginKind.ADMISSION
                ? admission.declared()
                : inForce(kind).map(LoadedPolicy::declared).orElse(List.of());
    }

    /** What the kernel's policies may do: the harms that they have declared, or that are accepted from them. */
    Set<Harm> excused() {
        return answerable()
                .flatMap(kind -> Stream.concat(
                        declared(kind).stream().map(DeclaredHarm::harm), accepted.of(choices.plugin(kind)).stream()))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** No other policy excuses a scheduler on probation. */
    private Stream<PluginKind> answerable() {
        return proven.onProbation().contains(PluginKind.SCHEDULER)
                ? Stream.of(PluginKind.SCHEDULER)
                : PolicyKinds.OF_KERNEL.stream();
    }

    /** Only an operator can lift it. */
    boolean hasProbationBudget() {
        return proven.isKernelOnProbation()
                && answerable()
                        .noneMatch(kind -> accepted.of(choices.plugin(kind)).contains(Harm.KILLING));
    }

    /** The part of the running work that the scheduler may destroy. */
    double killBudget() {
        return hasProbationBudget()
                ? probationSettings().probationBudget()
                : probationSettings().killBudget();
    }

    /** That of the policy in force in a kind, given the time that it has left if it is on probation. */
    ProbationReport.Standing standing(PluginKind kind, Duration timeLeft) {
        Optional<Subject> wayBack = kind == PluginKind.ADMISSION
                ? proven.admissionWayBack().map(chain -> new AdmissionChoice(chain, "", Optional.empty()).subject())
                : proven.wayBack(kind).map(target -> target.policy().subject());
        return new ProbationReport.Standing(
                choices.subject(kind),
                Optional.of(timeLeft).filter(unused -> proven.onProbation().contains(kind)),
                wayBack,
                declared(kind),
                choices.plugins(kind).stream()
                        .flatMap(policy -> accepted.of(policy).stream())
                        .distinct()
                        .sorted()
                        .toList());
    }

    /** As a change leaves it. */
    PolicyState after(PendingChange change) {
        PolicyChoices next = change.choices();
        PolicyState state = movedTo(next, change.isFlight())
                .with(accepted.after(choices, next, change.accepted(), change.isFlight()))
                .with(next, rollbacks.after(choices, next), change.policies())
                .with(change.configuration())
                .with(change.admission().orElse(admission));
        List<PluginKind> changed = ProvenPolicies.changed(choices, next);
        boolean triesNone = state.probationSettings().length().isZero();
        return state.with(state.proven.passed(
                kind -> triesNone || (change.isStart() && changed.contains(kind) && state.isTrustedAtStart(kind))));
    }

    /** A start has seen no load to compare with. Nor must it end in the removal of the admission policies that the site has configured. */
    private boolean isTrustedAtStart(PluginKind kind) {
        return kind == PluginKind.ADMISSION
                || Target.of(choices, kind)
                        .plugins()
                        .allMatch(id -> policy(id)
                                .filter(loaded -> loaded.plugin().isBuiltIn())
                                .isPresent());
    }

    /** As the guard leaves it, once it has replaced a policy. */
    PolicyState returnedTo(PolicyChoices next, RollbackChain chain, List<LoadedPolicy> added) {
        return movedTo(next, true).with(next, chain, added);
    }

    private PolicyState movedTo(PolicyChoices next, boolean isFlight) {
        boolean isSwap = ProvenPolicies.changed(choices, next).stream().anyMatch(PolicyKinds.OF_KERNEL::contains);
        return new PolicyState(
                configuration,
                next,
                rollbacks,
                adopted,
                admission,
                proven.after(choices, next, isFlight),
                accepted,
                swaps + (isSwap ? 1 : 0));
    }

    /** Lets go of the policies that neither names, so that their classes can be collected. */
    private PolicyState with(PolicyChoices next, RollbackChain chain, List<LoadedPolicy> added) {
        Map<PluginId, LoadedPolicy> all = new HashMap<>(adopted);
        added.forEach(policy -> all.put(policy.id(), policy));
        all.keySet()
                .removeIf(id -> !next.include(id) && chain.targets().stream().noneMatch(target -> target.needs(id)));
        return new PolicyState(configuration, next, chain, Map.copyOf(all), admission, proven, accepted, swaps);
    }

    PolicyState with(Configuration next) {
        return new PolicyState(next, choices, rollbacks, adopted, admission, proven, accepted, swaps);
    }

    PolicyState with(AdmissionChain next) {
        return new PolicyState(configuration, choices, rollbacks, adopted, next, proven, accepted, swaps);
    }

    PolicyState with(ProvenPolicies next) {
        return new PolicyState(configuration, choices, rollbacks, adopted, admission, next, accepted, swaps);
    }

    PolicyState with(AcceptedHarms next) {
        return new PolicyState(configuration, choices, rollbacks, adopted, admission, proven, next, swaps);
    }

    /** Without what it has of plugins that have been removed. */
    PolicyState limitedTo(PluginCatalog catalog) {
        return with(choices, rollbacks.limitedTo(catalog), List.of())
                .with(proven.without(target -> !target.isInstalled(catalog)))
                .with(accepted.limitedTo(policy -> policy.in(catalog).isPresent()));
    }

    /**
     * Another scheduler's plan may name another calculator. A swap leaves the calculator alone, so the next refresh or
     * start must not take that for an edit.
     */
    PolicyState keepingCalculatorOf(PolicyState earlier) {
        if (choices.queueOwner()
                .map(PluginId::name)
                .equals(earlier.choices.queueOwner().map(PluginId::name))) {
            return this;
        }
        return choices.of(PluginKind.CALCULATOR)
                .filter(choice -> choice.configured().equals(earlier.configuredCalculator()))
                .map(choice -> with(choices.with(choice.plugin(), configuredCalculator()), rollbacks, List.of()))
                .orElse(this);
    }

    private String configuredCalculator() {
        return configured(PluginKind.CALCULATOR, configuration.settings());
    }
}
