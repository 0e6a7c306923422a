package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.policy.Rehearsal.Assignment;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.resourcemanager.policy.Preview.Move;
import dev.bobbin.resourcemanager.policy.Preview.QueueChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out a {@link Preview} or a {@link RefreshPreview}. It changes nothing, and takes no turn with swaps. */
record DryRun(Workshop workshop, Cast cast, Snapshot snapshot) {
    /** Long enough for the timeouts after which Fair is commonly told to preempt. */
    private static final Duration HORIZON = Duration.ofMinutes(10);

    private static final Duration SLICE = Duration.ofSeconds(5);

    /** In real time. On a large cluster it shortens the horizon. */
    private static final Duration BUDGET = Duration.ofSeconds(10);

    private record Place(String partition, String path) {}

    private record Effects(List<QueueChange> queues, List<Move> moves, List<Grant> preempted, Duration horizon) {}

    Preview of(AvailablePlugin offer) {
        Lineup lineup = new Lineup(workshop, cast.configuration(), cast.choices());
        lineup.add(offer, "");
        Effects effects = rehearse(lineup);
        return new Preview(
                offer,
                cast.choices().pick(offer.kind()).name(),
                cast.configuration().resourceTypes(),
                effects.queues(),
                effects.moves(),
                offer.kind() == PluginKind.SCHEDULER
                        ? lostTo(lineup.candidates().get(0))
                        : List.of(),
                effects.preempted(),
                effects.horizon(),
                lineup.warnings());
    }

    RefreshPreview ofRefresh() {
        Configuration next = cast.configuration().reloaded();
        Lineup lineup = new Lineup(workshop, next, cast.choices());
        lineup.addAll(cast.choices());
        Effects effects = rehearse(lineup);
        return new RefreshPreview(
                Lineup.KINDS.stream()
                        .map(kind -> new RefreshPreview.Replacement(
                                kind,
                                lineup.choices().pick(kind).name(),
                                cast.choices().pick(kind).name()))
                        .filter(swap -> !swap.name().equals(swap.previous()))
                        .toList(),
                next.resourceTypes(),
                effects.queues(),
                effects.moves(),
                settingChanges(lineup),
                effects.preempted(),
                effects.horizon(),
                Stream.concat(next.warnings().stream(), lineup.warnings().stream())
                        .toList());
    }

    private Effects rehearse(Lineup lineup) {
        Audition.of(lineup, cast, snapshot).test();

        Rehearsal before = snapshot.rehearse();
        Audition after = Audition.of(lineup, cast, snapshot);
        List<QueueChange> queues = changes(entitlements(before.queues()), entitlements(after.step(Rehearsal::queues)));
        List<Move> moves = moves(before.assignments(), after.step(Rehearsal::assignments));

        Map<ContainerId, Grant> preempted = new LinkedHashMap<>();
        Duration played = Duration.ZERO;
        long end = System.nanoTime() + BUDGET.toNanos();
        while (played.compareTo(HORIZON) < 0 && System.nanoTime() - end < 0) {
            after.play(SLICE).preempted().forEach(victim -> preempted.put(victim.id(), victim));
            played = played.plus(SLICE);
        }
        return new Effects(queues, moves, List.copyOf(preempted.values()), played);
    }

    private List<RefreshPreview.SettingChange> settingChanges(Lineup lineup) {
        Map<String, String> before = valuesOf(cast.planner(), cast.of(PluginKind.SCHEDULER));
        Pick scheduler = lineup.choices().pick(PluginKind.SCHEDULER);
        Map<String, String> after = valuesOf(
                lineup.planner(),
                lineup.candidates().stream()
                        .filter(candidate -> candidate.recipe().pick().equals(scheduler))
                        .findFirst());
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .sorted()
                .map(key -> new RefreshPreview.SettingChange(
                        key, Optional.ofNullable(before.get(key)), Optional.ofNullable(after.get(key))))
                .filter(change -> !change.before().equals(change.after()))
                .toList();
    }

    /** Not stripped, since a leading space matters in an access list. */
    private Map<String, String> valuesOf(Optional<Candidate> planner, Optional<Candidate> scheduler) {
        return Stream.concat(
                        planner.stream().flatMap(owner -> settingsOf(owner).ofPlan().stream()),
                        scheduler.stream().flatMap(owner -> settingsOf(owner).own().stream()))
                .collect(Collectors.toMap(Setting::key, Setting::value, (first, last) -> last));
    }

    private static Map<Place, Entitlement> entitlements(Map<String, QueueReport> roots) {
        Map<Place, Entitlement> entitlements = new LinkedHashMap<>();
        roots.forEach((partition, root) -> root.flatten()
                .filter(queue -> queue.state() != QueueReport.State.DRAINING)
                .forEach(queue -> entitlements.put(new Place(partition, queue.path()), queue.entitlement())));
        return entitlements;
    }

    private static List<QueueChange> changes(Map<Place, Entitlement> before, Map<Place, Entitlement> after) {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .sorted(Comparator.comparing(Place::partition).thenComparing(Place::path))
                .map(place -> new QueueChange(
                        place.partition(),
                        place.path(),
                        Optional.ofNullable(before.get(place)),
                        Optional.ofNullable(after.get(place))))
                .toList();
    }

    private static List<Move> moves(Map<ApplicationId, Assignment> before, Map<ApplicationId, Assignment> after) {
        List<Move> moves = new ArrayList<>();
        before.forEach((id, from) -> moves.add(new Move(id, from.queue(), Objects.requireNonNull(after.get(id)))));
        return moves;
    }

    /** A scheduler's own settings go with it; those of a plan only if the newcomer brings another. */
    private List<Setting> lostTo(Candidate newcomer) {
        AppliedSettings next = settingsOf(newcomer);
        Set<String> kept = Stream.concat(next.own().stream(), next.ofPlan().stream())
                .map(Setting::key)
                .collect(Collectors.toSet());
        return Stream.concat(
                        cast.planner().filter(planner -> newcomer.plan().isPresent()).stream()
                                .flatMap(planner -> settingsOf(planner).ofPlan().stream()),
                        cast.of(PluginKind.SCHEDULER).stream().flatMap(current -> settingsOf(current).own().stream()))
                .filter(setting -> !kept.contains(setting.key()))
                .toList();
    }

    private AppliedSettings settingsOf(Candidate candidate) {
        return candidate.policy() instanceof PreparedPolicy.OfScheduler policy
                ? workshop.call(
                        candidate.recipe().pick(),
                        "could not name its settings",
                        () -> Objects.requireNonNull(policy.scheduler().appliedSettings()))
                : AppliedSettings.NONE;
    }
}
