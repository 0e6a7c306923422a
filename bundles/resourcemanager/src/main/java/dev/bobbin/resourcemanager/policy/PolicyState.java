package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.PluginCatalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/**
 * The policies in force and those before them, at one moment. Immutable, so that reports and rehearsals need no lock.
 *
 * @param adopted each of them as it last went into the kernel, if it has since the start
 */
record PolicyState(
        Configuration configuration,
        PolicyChoices choices,
        RollbackChain rollbacks,
        Map<PluginId, LoadedPolicy> adopted,
        AdmissionChain admission) {
    /** Before any of the choices has gone into the kernel. */
    static PolicyState read(Configuration configuration, Properties stored) {
        return new PolicyState(
                configuration, PolicyChoices.read(stored), RollbackChain.read(stored), Map.of(), AdmissionChain.EMPTY);
    }

    Properties toProperties() {
        Properties stored = new Properties();
        choices.write(stored);
        rollbacks.write(stored);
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

    /** Lets go of the policies that neither names, so that their classes can be collected. */
    PolicyState with(PolicyChoices next, RollbackChain chain, List<LoadedPolicy> added) {
        Map<PluginId, LoadedPolicy> all = new HashMap<>(adopted);
        added.forEach(policy -> all.put(policy.id(), policy));
        all.keySet()
                .removeIf(id -> !next.include(id) && chain.targets().stream().noneMatch(target -> target.needs(id)));
        return new PolicyState(configuration, next, chain, Map.copyOf(all), admission);
    }

    PolicyState with(Configuration next) {
        return new PolicyState(next, choices, rollbacks, adopted, admission);
    }

    PolicyState with(AdmissionChain next) {
        return new PolicyState(configuration, choices, rollbacks, adopted, next);
    }

    /** Without the rollbacks to plugins that have been removed. */
    PolicyState limitedTo(PluginCatalog catalog) {
        return with(choices, rollbacks.limitedTo(catalog), List.of());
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
