package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.host.PluginFailure;
import dev.bobbin.kernel.policy.PolicyReport.Failure;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.protocol.KernelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A rehearsal of new instances of a lineup's policies, beside those in force that it leaves alone. Each step is an
 * errand, and throws {@link ConfigurationException} if it hangs or a policy of the lineup fails.
 */
final class Audition {
    /** So that a full cluster has decisions to make too. */
    static final double VACATED_SHARE = 0.1;

    /** Longer than the kernel puts up with a policy that makes no progress. */
    private static final Duration TEST = Duration.ofSeconds(5);

    private final Lineup lineup;
    private final List<Recipe> newcomers;
    private final List<Recipe> incumbents = new ArrayList<>();
    private final Rehearsal rehearsal;

    private Audition(Lineup lineup, Cast cast, Snapshot snapshot) {
        this.lineup = lineup;
        newcomers = lineup.candidates().stream().map(Candidate::recipe).toList();
        rehearsal = snapshot.rehearse();
        List<PluginKind> replaced =
                newcomers.stream().map(recipe -> recipe.pick().kind()).toList();
        Stream.concat(
                        cast.planner().filter(planner -> lineup.planner().isEmpty()).stream(),
                        Lineup.KINDS.stream()
                                .filter(kind -> !replaced.contains(kind))
                                .flatMap(kind -> cast.of(kind).stream()))
                .map(Candidate::recipe)
                .distinct()
                .forEach(incumbents::add);
    }

    /** With an empty lineup, it shows what the policies in force would do. */
    static Audition of(Lineup lineup, Cast cast, Snapshot snapshot) {
        Audition audition = new Audition(lineup, cast, snapshot);
        for (Recipe incumbent : audition.incumbents) {
            try {
                audition.adopt(incumbent);
            } catch (ConfigurationException e) {
                // Its file may be in the middle of an edit. That must not stand in the way of another policy.
                lineup.warn("The rehearsal went without " + incumbent.pick().name() + ": " + e.getMessage());
            }
        }
        for (Recipe newcomer : audition.newcomers) {
            try {
                audition.adopt(newcomer);
            } catch (ConfigurationException e) {
                lineup.blame(newcomer);
                throw e;
            }
        }
        return audition;
    }

    private void adopt(Recipe recipe) {
        PreparedPolicy policy = recipe.create(lineup.workshop());
        Optional<String> refusal = lineup.workshop().call(recipe.pick(), "failed when first asked", () -> {
            try {
                rehearsal.adopt(policy);
                return Optional.empty();
            } catch (KernelException e) {
                return Optional.ofNullable(e.getMessage());
            }
        });
        if (refusal.isPresent()) {
            throw new ConfigurationException("The " + recipe.pick().kind().label() + " " + refusal.get());
        }
    }

    /** What every swap must pass. */
    void test() {
        vacate();
        play(TEST);
    }

    void vacate() {
        step(copy -> {
            copy.release(VACATED_SHARE);
            return true;
        });
    }

    Rehearsal.Outcome play(Duration time) {
        Rehearsal.Outcome outcome = step(copy -> copy.run(time));
        List<String> faults = new ArrayList<>();
        for (Failure failure : outcome.failures()) {
            newcomers.stream()
                    .filter(recipe -> recipe.pick().kind() == failure.kind()
                            && recipe.pick().name().equals(failure.name()))
                    .forEach(recipe -> {
                        lineup.blame(recipe);
                        faults.add("In its rehearsal, the " + failure.kind().label() + " " + failure.name() + " "
                                + failure.cause());
                    });
        }
        if (!faults.isEmpty()) {
            throw new ConfigurationException(faults);
        }
        return outcome;
    }

    /** Any of the policies may be the one that hangs, so a stuck thread counts against them only as a team. */
    <T> T step(Function<Rehearsal, T> step) {
        String team = Stream.concat(newcomers.stream(), incumbents.stream())
                .map(recipe -> recipe.pick().origin())
                .collect(Collectors.joining(" "));
        Workshop workshop = lineup.workshop();
        try {
            return workshop.executor().call(team, workshop.patience(), () -> step.apply(rehearsal));
        } catch (PluginFailure failure) {
            String names = (newcomers.isEmpty() ? incumbents : newcomers)
                    .stream()
                            .map(recipe -> "the " + recipe.pick().kind().label() + " "
                                    + recipe.pick().name())
                            .collect(Collectors.joining(" with "));
            throw new ConfigurationException(
                    "The rehearsal of " + names + (failure.isHang() ? " hung: it " : " ") + failure.getMessage());
        }
    }
}
