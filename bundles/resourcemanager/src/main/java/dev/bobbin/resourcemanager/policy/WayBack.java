package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where rollbacks lead: the policies that were in force before, and have not failed.
 *
 * @param steps the latest first
 * @param latest the kinds that the last change concerned; none if that was the guard's
 */
record WayBack(List<Step> steps, List<PluginKind> latest) {
    private static final int STEPS_OF_A_KIND = 8;
    private static final String FORMER = "former.";
    private static final String QUEUES = ".queues";
    private static final String LATEST = "latest";

    /** A policy and, for a scheduler, whose queues it ran on. */
    record Step(Pick policy, Optional<Pick> queues) {
        static Step of(Choices choices, PluginKind kind) {
            return new Step(choices.pick(kind), choices.queues().filter(owner -> kind == PluginKind.SCHEDULER));
        }

        Stream<Pick> picks() {
            return Stream.concat(queues.stream(), Stream.of(policy)).distinct();
        }
    }

    List<Step> of(PluginKind kind) {
        return steps.stream().filter(step -> step.policy().kind() == kind).toList();
    }

    /** A change that leaves every choice as it was, as most refreshes do, leaves the way back alone too. */
    WayBack after(Choices before, Choices now) {
        List<PluginKind> changed = before.policies().keySet().stream()
                .filter(kind -> !Step.of(before, kind).equals(Step.of(now, kind)))
                .toList();
        if (changed.isEmpty()) {
            return this;
        }
        List<Step> next = Lineup.KINDS.stream()
                .flatMap(kind -> Stream.concat(Stream.of(Step.of(before, kind)), of(kind).stream())
                        .filter(step -> !step.policy().isFallback() && !step.equals(Step.of(now, kind)))
                        .distinct()
                        .limit(STEPS_OF_A_KIND))
                .toList();
        return new WayBack(next, changed);
    }

    /** Without the steps that need a plugin that has gone. */
    WayBack among(Predicate<Pick> isInstalled) {
        return new WayBack(
                steps.stream()
                        .filter(step -> step.picks().allMatch(isInstalled))
                        .toList(),
                latest);
    }

    /** As the guard leaves it. */
    WayBack without(Predicate<Step> isSpent) {
        return new WayBack(steps.stream().filter(isSpent.negate()).toList(), List.of());
    }

    static WayBack read(Properties stored) {
        List<Step> steps = new ArrayList<>();
        for (PluginKind kind : Lineup.KINDS) {
            for (int index = 0; index < STEPS_OF_A_KIND; index++) {
                String key = FORMER + kind.label() + "." + index;
                Pick.read(stored, key, kind)
                        .ifPresent(pick -> steps.add(new Step(pick, Pick.read(stored, key + QUEUES, kind))));
            }
        }
        List<String> labels = List.of(stored.getProperty(LATEST, "").split(","));
        return new WayBack(
                steps,
                Lineup.KINDS.stream()
                        .filter(kind -> labels.contains(kind.label()))
                        .toList());
    }

    void write(Properties stored) {
        for (PluginKind kind : Lineup.KINDS) {
            int index = 0;
            for (Step step : of(kind)) {
                String key = FORMER + kind.label() + "." + index++;
                step.policy().write(stored, key);
                step.queues().ifPresent(owner -> owner.write(stored, key + QUEUES));
            }
        }
        stored.setProperty(LATEST, latest.stream().map(PluginKind::label).collect(Collectors.joining(",")));
    }
}
