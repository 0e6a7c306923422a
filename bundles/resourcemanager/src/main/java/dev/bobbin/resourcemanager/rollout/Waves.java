package dev.bobbin.resourcemanager.rollout;

import dev.bobbin.host.PluginException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides how one roll-out goes on. After a failover, the latest wave is watched once more. */
final class Waves {
    /** How long a node may be silent, or take to try a version. */
    static final Duration PATIENCE = Duration.ofMinutes(2);

    /** The first node is watched up to so many times as long, if it is in use and has had no new container. */
    private static final int WAIT_FOR_CONTAINER = 10;

    sealed interface Step {}

    record Stay() implements Step {}

    record Admit(List<String> nodes) implements Step {}

    /** The node is empty if no one node is the cause. */
    record Stop(String node, String cause) implements Step {}

    record Finish() implements Step {}

    private enum Outcome {
        OPEN,
        /** It did not take the version, or has no use for it, and has lost nothing. */
        LEFT_OUT,
        PASSED
    }

    private static final class Trial {
        private final int offeredBefore;
        private final boolean isWatched;
        private Instant lastHeard;
        private Optional<Instant> runningSince = Optional.empty();
        private boolean isFirst;
        private boolean isInUse;
        private boolean hasVersion;
        private Outcome outcome = Outcome.OPEN;

        Trial(int offeredBefore, boolean isWatched, Instant now) {
            this.offeredBefore = offeredBefore;
            this.isWatched = isWatched;
            lastHeard = now;
        }
    }

    private final String bundle;
    private final Rollout rollout;
    private final Duration watch;
    private final Map<String, Trial> trials = new LinkedHashMap<>();

    Waves(String bundle, Rollout rollout, Duration watch, Instant now) {
        this.bundle = bundle;
        this.rollout = rollout;
        this.watch = watch;
        for (String node : rollout.admitted()) {
            Trial trial = new Trial(rollout.offered().getOrDefault(node, 0), true, now);
            trial.isFirst = rollout.passed().isEmpty();
            trial.hasVersion = rollout.passed().contains(node);
            trial.outcome = trial.hasVersion ? Outcome.PASSED : Outcome.OPEN;
            trials.put(node, trial);
        }
    }

    boolean isWatching(String node) {
        Trial trial = trials.get(node);
        return trial != null && trial.outcome == Outcome.OPEN;
    }

    /** Takes the live nodes that the roll-out is for, each with its view if it has been visited since its order changed. */
    Step next(Map<String, Optional<NodeFindings>> nodes, Instant now) {
        for (Map.Entry<String, Trial> trial : trials.entrySet()) {
            Optional<String> failure =
                    judge(trial.getValue(), nodes.getOrDefault(trial.getKey(), Optional.empty()), now);
            if (failure.isPresent()) {
                return new Stop(trial.getKey(), failure.get());
            }
        }
        if (count(Outcome.OPEN) > 0 || nodes.isEmpty() || nodes.containsValue(Optional.empty())) {
            return new Stay();
        }
        Map<String, NodeFindings> waiting = new LinkedHashMap<>();
        nodes.forEach((node, view) -> view.filter(seen -> seen.hasAnswered() && !trials.containsKey(node))
                .ifPresent(seen -> waiting.put(node, seen)));
        if (waiting.isEmpty()) {
            return trials.values().stream().anyMatch(trial -> trial.hasVersion)
                    ? new Finish()
                    : new Stop("", "No node has taken it.");
        }
        // Only a node with devices, and best one that counts its containers and has some, shows whether a version
        // works.
        List<Map.Entry<String, NodeFindings>> wave = waiting.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(
                        Comparator.comparing((NodeFindings view) -> view.offered(bundle) == 0)
                                .thenComparing(view -> !view.countsContainers(bundle))
                                .thenComparing(view -> !view.isInUse(bundle))))
                .limit(Math.max(1, 2 * count(Outcome.PASSED)))
                .toList();
        boolean isFirst = count(Outcome.PASSED) == 0;
        trials.keySet().stream().filter(this::hasPassed).forEach(rollout.passed()::add);
        wave.forEach(node -> admit(node.getKey(), node.getValue(), isFirst, now));
        return new Admit(wave.stream().map(Map.Entry::getKey).toList());
    }

    private boolean hasPassed(String node) {
        Trial trial = trials.get(node);
        return trial != null && trial.outcome == Outcome.PASSED;
    }

    private long count(Outcome outcome) {
        return trials.values().stream()
                .filter(trial -> trial.outcome == outcome)
                .count();
    }

    private void admit(String node, NodeFindings view, boolean isFirst, Instant now) {
        boolean runsAlready = view.running(bundle).equals(Optional.of(rollout.version()));
        int offered = runsAlready ? 0 : view.offered(bundle);
        Trial trial = new Trial(offered, offered > 0, now);
        trial.isFirst = isFirst;
        trial.isInUse = view.isInUse(bundle);
        trials.put(node, trial);
        rollout.admitted().add(node);
        rollout.offered().put(node, offered);
        if (runsAlready) {
            rollout.cleared().add(node);
        }
    }

    /** Returns why the roll-out must stop, if it must. */
    private Optional<String> judge(Trial trial, Optional<NodeFindings> seen, Instant now) {
        Optional<NodeFindings> answer =
                seen.filter(view -> view.hasAnswered() && !view.isBehind(bundle, rollout.version()));
        if (answer.isEmpty()) {
            boolean isOverdue = trial.outcome == Outcome.OPEN && now.isAfter(trial.lastHeard.plus(PATIENCE));
            return Optional.of(
                            "It has not answered, or not tried the plugin, for " + PATIENCE.toMinutes() + " minutes.")
                    .filter(cause -> isOverdue);
        }
        NodeFindings view = answer.get();
        trial.lastHeard = now;
        PluginException refusal = view.refusals().get(bundle);
        if (refusal != null) {
            trial.outcome = Outcome.LEFT_OUT;
            return Optional.ofNullable(refusal.getMessage())
                    .filter(cause -> refusal.fault() == PluginException.Fault.INVALID);
        }
        trial.hasVersion = true;
        int offered = view.offered(bundle);
        Optional<String> fault = view.fault(bundle, rollout.version());
        if (fault.isPresent()) {
            trial.outcome = Outcome.LEFT_OUT;
            return fault.filter(cause -> trial.offeredBefore > 0 || offered > 0);
        }
        if (trial.outcome == Outcome.PASSED) {
            return Optional.empty();
        }
        if (offered < trial.offeredBefore && !rollout.allowsFewerDevices()) {
            return Optional.of("It offered " + trial.offeredBefore + " devices, and then: " + view.describe(bundle));
        }
        trial.outcome = isWatchedEnough(trial, view, now) ? Outcome.PASSED : Outcome.OPEN;
        return Optional.empty();
    }

    private boolean isWatchedEnough(Trial trial, NodeFindings view, Instant now) {
        Instant since = trial.runningSince.orElse(now);
        trial.runningSince = Optional.of(since);
        trial.isInUse |= view.isInUse(bundle);
        boolean awaitsContainer =
                trial.isFirst && trial.isInUse && view.tallies(bundle).allMatch(tally -> tally.readied() == 0);
        return !trial.isWatched
                || !now.isBefore(since.plus(watch.multipliedBy(awaitsContainer ? WAIT_FOR_CONTAINER : 1)));
    }
}
