package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.cluster.harm.Finding;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.policy.Rehearsal.Assignment;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.resourcemanager.policy.Impact.Move;
import dev.bobbin.resourcemanager.policy.Impact.QueueChange;
import dev.bobbin.resourcemanager.policy.RefreshPreview.Replacement;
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

/**
 * Works out a {@link SwapPreview} or a {@link RefreshPreview}. It changes nothing.
 *
 * @param snapshot the whole cluster, since a preview lists applications and victims
 * @param sample for the rehearsal that the change itself would get
 */
record DryRun(PolicyLoader loader, PolicyState state, Snapshot snapshot, Snapshot sample) {
    /** Long enough for the timeouts after which Fair is commonly told to preempt. */
    private static final Duration HORIZON = Duration.ofMinutes(10);

    private static final Duration SLICE = Duration.ofSeconds(5);

    /** In real time. On a large cluster it shortens the horizon. */
    private static final Duration BUDGET = Duration.ofSeconds(10);

    private record Place(String partition, String path) {}

    private record Arrangement(Map<Place, Entitlement> entitlements, Map<ApplicationId, Assignment> assignments) {
        Arrangement(Rehearsal copy) {
            this(DryRun.entitlements(copy.queues()), copy.assignments());
        }
    }

    SwapPreview ofSwap(AvailablePlugin candidate, Set<Harm> accepted, List<String> warnings, String revision) {
        PendingChange change = new PendingChange(loader, state);
        warnings.forEach(change::warn);
        change.add(candidate, "");
        change.accept(candidate.kind(), accepted);
        Impact impact = rehearse(change);
        PluginKind kind = candidate.kind();
        List<Setting> lost =
                kind == PluginKind.SCHEDULER ? settingsLostTo(change.policies().get(0)) : List.of();
        return new SwapPreview(candidate, state.choices().subject(kind), impact, lost, change.warnings(), revision);
    }

    RefreshPreview ofRefresh() {
        return of(PendingChange.forRefresh(loader, state));
    }

    RefreshPreview of(PendingChange change) {
        Impact impact = rehearse(change);
        List<Replacement> swaps = PolicyKinds.ALL.stream()
                .map(kind -> new Replacement(
                        change.choices().subject(kind), state.choices().subject(kind)))
                .filter(swap -> !swap.policy().name().equals(swap.previous().name())
                        || !swap.policy().origin().equals(swap.previous().origin()))
                .toList();
        return new RefreshPreview(swaps, impact, settingChanges(change), change.allWarnings());
    }

    private Impact rehearse(PendingChange change) {
        Runnable endTrial = change.beginTrial();
        try {
            List<Finding> harms = new HarmRehearsal(change, state, sample).harms();
            Rehearsal copy = snapshot.rehearse();
            Arrangement before = new Arrangement(copy);
            try (PolicyRehearsal after = new PolicyRehearsal(change, state, copy)) {
                return impact(change, before, after, harms);
            }
        } finally {
            endTrial.run();
        }
    }

    private Impact impact(PendingChange change, Arrangement before, PolicyRehearsal after, List<Finding> harms) {
        Arrangement then = after.step(Arrangement::new);
        List<QueueChange> queues = changes(before.entitlements(), then.entitlements());
        List<Move> moves = moves(before.assignments(), then.assignments());
        Map<ContainerId, Grant> preempted = new LinkedHashMap<>();
        Duration elapsed = Duration.ZERO;
        long end = System.nanoTime() + BUDGET.toNanos();
        while (elapsed.compareTo(HORIZON) < 0 && System.nanoTime() - end < 0) {
            after.run(SLICE).preempted().forEach(victim -> preempted.put(victim.id(), victim));
            elapsed = elapsed.plus(SLICE);
        }
        return new Impact(
                change.configuration().resourceTypes(),
                queues,
                moves,
                List.copyOf(preempted.values()),
                elapsed,
                declaredIn(change),
                harms);
    }

    /** A scheduler that only brings the queues decides nothing. */
    private static List<DeclaredHarm> declaredIn(PendingChange change) {
        return Stream.concat(
                        change.policies().stream()
                                .filter(policy -> change.choices()
                                        .plugin(policy.id().kind())
                                        .equals(policy.id()))
                                .map(LoadedPolicy::declared),
                        change.admission().map(AdmissionChain::declared).stream())
                .flatMap(List::stream)
                .toList();
    }

    private List<RefreshPreview.SettingChange> settingChanges(PendingChange change) {
        Map<String, String> before = values(settingsOf(state.queueOwner(), state.inForce(PluginKind.SCHEDULER)));
        PluginId scheduler = change.choices().plugin(PluginKind.SCHEDULER);
        Map<String, String> after = values(settingsOf(
                change.queueOwner().or(state::queueOwner),
                change.policies().stream()
                        .filter(policy -> policy.id().equals(scheduler))
                        .findFirst()
                        .or(() -> state.policy(scheduler))));
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .sorted()
                .map(key -> new RefreshPreview.SettingChange(
                        key, Optional.ofNullable(before.get(key)), Optional.ofNullable(after.get(key))))
                .filter(setting -> !setting.before().equals(setting.after()))
                .toList();
    }

    /** Not stripped, since a leading space matters in an access list. */
    private static Map<String, String> values(Stream<Setting> settings) {
        return settings.collect(Collectors.toMap(Setting::key, Setting::value, (first, last) -> last));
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

    /** A scheduler's own settings go with it; those of a plan only if the candidate brings another. */
    private List<Setting> settingsLostTo(LoadedPolicy candidate) {
        Set<String> kept = values(settingsOf(Optional.of(candidate), Optional.of(candidate)))
                .keySet();
        return settingsOf(
                        state.queueOwner().filter(owner -> candidate.bringsQueues()),
                        state.inForce(PluginKind.SCHEDULER))
                .filter(setting -> !kept.contains(setting.key()))
                .toList();
    }

    /** Those of one scheduler's queue plan, and another's own. */
    private Stream<Setting> settingsOf(Optional<LoadedPolicy> queueOwner, Optional<LoadedPolicy> scheduler) {
        return Stream.concat(
                queueOwner.stream().flatMap(policy -> appliedBy(policy).ofPlan().stream()),
                scheduler.stream().flatMap(policy -> appliedBy(policy).own().stream()));
    }

    private AppliedSettings appliedBy(LoadedPolicy loaded) {
        return loaded.policy() instanceof PreparedPolicy.OfScheduler policy
                ? loader.call(
                        loaded.id(),
                        "could not name its settings",
                        () -> Objects.requireNonNull(policy.scheduler().appliedSettings()))
                : AppliedSettings.NONE;
    }
}
