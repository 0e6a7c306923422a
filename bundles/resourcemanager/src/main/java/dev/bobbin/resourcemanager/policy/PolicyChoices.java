package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;

/**
 * The policies that a daemon runs, or ran last.
 *
 * @param queueOwner the scheduler whose queue plan is in force
 */
record PolicyChoices(Map<PluginKind, Choice> policies, Optional<PluginId> queueOwner, AdmissionChoice admission) {
    static final PolicyChoices NONE = new PolicyChoices(Map.of(), Optional.empty(), AdmissionChoice.NONE);

    private static final String QUEUES = "queues";

    /**
     * A policy that was put in force.
     *
     * @param configured what the configuration asked for at that time; if it differs now, it is the later choice
     */
    record Choice(PluginId plugin, String configured) {}

    Optional<Choice> of(PluginKind kind) {
        return Optional.ofNullable(policies.get(kind));
    }

    PluginId plugin(PluginKind kind) {
        return of(kind).map(Choice::plugin).orElse(PluginId.fallback(kind));
    }

    /** The one of a kernel's kind, or the whole chain of admission. */
    List<PluginId> plugins(PluginKind kind) {
        return kind == PluginKind.ADMISSION ? admission.chain() : List.of(plugin(kind));
    }

    PolicyChoices with(PluginId plugin, String configured) {
        Map<PluginKind, Choice> changed = new TreeMap<>(policies);
        changed.put(plugin.kind(), new Choice(plugin, configured));
        return new PolicyChoices(changed, queueOwner, admission);
    }

    /** For a change that says nothing about the configuration. */
    PolicyChoices with(PluginId plugin) {
        return with(plugin, of(plugin.kind()).map(Choice::configured).orElse(""));
    }

    PolicyChoices without(PluginKind kind) {
        Map<PluginKind, Choice> changed = new TreeMap<>(policies);
        changed.remove(kind);
        return new PolicyChoices(changed, queueOwner, admission);
    }

    PolicyChoices withQueuesOf(Optional<PluginId> scheduler) {
        return new PolicyChoices(policies, scheduler, admission);
    }

    PolicyChoices with(AdmissionChoice next) {
        return new PolicyChoices(policies, queueOwner, next);
    }

    /** What is chosen in a kind, as {@code policy use} takes it. */
    String name(PluginKind kind) {
        return subject(kind).name();
    }

    Subject subject(PluginKind kind) {
        return kind == PluginKind.ADMISSION ? admission.subject() : plugin(kind).subject();
    }

    /** Whether a plugin is the policy of its kind, or owns the queues. */
    boolean include(PluginId plugin) {
        return plugin(plugin.kind()).equals(plugin) || queueOwner.equals(Optional.of(plugin));
    }

    static PolicyChoices read(Properties stored) {
        Map<PluginKind, Choice> policies = new TreeMap<>();
        for (PluginKind kind : PolicyKinds.OF_KERNEL) {
            String configured = stored.getProperty(kind.label() + ".configured", "");
            PluginId.read(stored, kind.label(), kind)
                    .ifPresent(plugin -> policies.put(kind, new Choice(plugin, configured)));
        }
        return new PolicyChoices(
                policies, PluginId.read(stored, QUEUES, PluginKind.SCHEDULER), AdmissionChoice.read(stored));
    }

    void write(Properties stored) {
        policies.forEach((kind, choice) -> {
            choice.plugin().write(stored, kind.label());
            stored.setProperty(kind.label() + ".configured", choice.configured());
        });
        queueOwner.ifPresent(plugin -> plugin.write(stored, QUEUES));
        admission.write(stored);
    }
}
