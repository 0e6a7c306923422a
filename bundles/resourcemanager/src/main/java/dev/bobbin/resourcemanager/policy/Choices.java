package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;

/**
 * The policies that a daemon runs, or ran last.
 *
 * @param queues the scheduler whose queue plan is in force
 */
record Choices(Map<PluginKind, Choice> policies, Optional<Pick> queues) {
    static final Choices NONE = new Choices(Map.of(), Optional.empty());

    private static final String QUEUES = "queues";

    /**
     * A policy that was put in force.
     *
     * @param configured what the configuration asked for at that time; if it differs now, it is the later choice
     */
    record Choice(Pick pick, String configured) {}

    Optional<Choice> of(PluginKind kind) {
        return Optional.ofNullable(policies.get(kind));
    }

    Pick pick(PluginKind kind) {
        return of(kind).map(Choice::pick).orElse(Pick.fallback(kind));
    }

    Choices with(Pick pick, String configured) {
        Map<PluginKind, Choice> changed = new TreeMap<>(policies);
        changed.put(pick.kind(), new Choice(pick, configured));
        return new Choices(changed, queues);
    }

    /** For a change that says nothing about the configuration. */
    Choices with(Pick pick) {
        return with(pick, of(pick.kind()).map(Choice::configured).orElse(""));
    }

    Choices without(PluginKind kind) {
        Map<PluginKind, Choice> changed = new TreeMap<>(policies);
        changed.remove(kind);
        return new Choices(changed, queues);
    }

    Choices withQueuesOf(Optional<Pick> scheduler) {
        return new Choices(policies, scheduler);
    }

    boolean include(Pick pick) {
        return pick(pick.kind()).equals(pick) || queues.equals(Optional.of(pick));
    }

    static Choices read(Properties stored) {
        Map<PluginKind, Choice> policies = new TreeMap<>();
        for (PluginKind kind : PluginKind.values()) {
            String configured = stored.getProperty(kind.label() + ".configured", "");
            Pick.read(stored, kind.label(), kind).ifPresent(pick -> policies.put(kind, new Choice(pick, configured)));
        }
        return new Choices(policies, Pick.read(stored, QUEUES, PluginKind.SCHEDULER));
    }

    void write(Properties stored) {
        policies.forEach((kind, choice) -> {
            choice.pick().write(stored, kind.label());
            stored.setProperty(kind.label() + ".configured", choice.configured());
        });
        queues.ifPresent(pick -> pick.write(stored, QUEUES));
    }
}
