package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.resourcemanager.policy.WayBack.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The policies in force and those before them, at one moment. Immutable, so that reports and rehearsals need no lock.
 *
 * @param adopted each of them as it last went into the kernel, if it has since the start
 */
record Cast(Configuration configuration, Choices choices, WayBack wayBack, Map<Pick, Candidate> adopted) {
    Optional<Candidate> of(Pick pick) {
        return Optional.ofNullable(adopted.get(pick));
    }

    Optional<Candidate> of(PluginKind kind) {
        return of(choices.pick(kind));
    }

    /** The scheduler whose queues are in force. */
    Optional<Candidate> planner() {
        return choices.queues().flatMap(this::of);
    }

    Optional<String> calculatorHint() {
        return planner().flatMap(Candidate::plan).flatMap(QueuePlan::calculator);
    }

    Cast with(Choices next, WayBack back, List<Candidate> arrivals) {
        Map<Pick, Candidate> all = new HashMap<>(adopted);
        arrivals.forEach(candidate -> all.put(candidate.recipe().pick(), candidate));
        Set<Pick> named = Stream.concat(Lineup.KINDS.stream().map(kind -> Step.of(next, kind)), back.steps().stream())
                .flatMap(Step::picks)
                .collect(Collectors.toSet());
        all.keySet().retainAll(named);
        return new Cast(configuration, next, back, Map.copyOf(all));
    }

    Cast with(Configuration next) {
        return new Cast(next, choices, wayBack, adopted);
    }

    /** Lets go of plugins that have been removed, so that their classes can be collected. */
    Cast among(PluginCatalog catalogue) {
        return with(choices, wayBack.among(pick -> pick.in(catalogue).isPresent()), List.of());
    }

    /**
     * Another scheduler's plan may name another calculator. A swap leaves the calculator alone, so the next refresh or
     * start must not take that for an edit.
     */
    Cast keepingCalculatorOf(Cast earlier) {
        if (choices.queues().map(Pick::name).equals(earlier.choices.queues().map(Pick::name))) {
            return this;
        }
        return choices.of(PluginKind.CALCULATOR)
                .filter(choice -> choice.configured().equals(earlier.configuredCalculator()))
                .map(choice -> with(choices.with(choice.pick(), configuredCalculator()), wayBack, List.of()))
                .orElse(this);
    }

    private String configuredCalculator() {
        return Wish.of(PluginKind.CALCULATOR, configuration.settings(), calculatorHint())
                .asWritten();
    }
}
