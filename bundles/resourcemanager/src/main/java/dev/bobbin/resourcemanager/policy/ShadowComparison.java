package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.policy.Rehearsal.Assignment;
import dev.bobbin.kernel.policy.Rehearsal.Outcome;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.resourcemanager.policy.ShadowReport.Counts;
import dev.bobbin.resourcemanager.policy.ShadowReport.Difference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Runs one snapshot twice: under the policies in force, and with a candidate in the place of one. */
record ShadowComparison(PolicyLoader loader, PolicyState state, Snapshot snapshot) {
    /** Long enough for a round of Capacity's preemption. */
    private static final Duration TIME = Duration.ofSeconds(10);

    Difference with(AvailablePlugin candidate) {
        PendingChange change = new PendingChange(loader, state);
        try (PolicyRehearsal unchanged = new PolicyRehearsal(change, state, snapshot)) {
            Map<ApplicationId, Assignment> assignments = unchanged.step(Rehearsal::assignments);
            Outcome inForce = unchanged.releaseAndRun(TIME);
            change.add(candidate, "");
            try (PolicyRehearsal changed = new PolicyRehearsal(change, state, snapshot)) {
                return difference(inForce, changed.releaseAndRun(TIME), assignments);
            }
        }
    }

    private static Difference difference(Outcome inForce, Outcome shadow, Map<ApplicationId, Assignment> assignments) {
        SortedMap<String, Counts> queues = new TreeMap<>();
        BiConsumer<List<Grant>, Counts> count = (containers, one) -> containers.forEach(container -> queues.merge(
                Objects.requireNonNull(assignments.get(container.id().application()))
                        .queue(),
                one,
                Counts::plus));
        count.accept(inForce.granted(), new Counts(1, 0, 0, 0));
        count.accept(shadow.granted(), new Counts(0, 1, 0, 0));
        count.accept(inForce.preempted(), new Counts(0, 0, 1, 0));
        count.accept(shadow.preempted(), new Counts(0, 0, 0, 1));

        long sameWork = common(inForce, shadow, grant -> List.of(grant.id().application(), grant.priority()));
        long sameNode =
                common(inForce, shadow, grant -> List.of(grant.id().application(), grant.priority(), grant.node()));
        long most = Math.max(inForce.granted().size(), shadow.granted().size());
        return new Difference(1, most - sameWork, sameWork - sameNode, queues);
    }

    /** How many grants of one can be paired with a like grant of the other. */
    private static long common(Outcome one, Outcome other, Function<Grant, Object> likeness) {
        Map<Object, Long> others = tally(other, likeness);
        return tally(one, likeness).entrySet().stream()
                .mapToLong(entry -> Math.min(entry.getValue(), others.getOrDefault(entry.getKey(), 0L)))
                .sum();
    }

    private static Map<Object, Long> tally(Outcome outcome, Function<Grant, Object> likeness) {
        return outcome.granted().stream().collect(Collectors.groupingBy(likeness, Collectors.counting()));
    }
}
