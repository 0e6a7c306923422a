package dev.bobbin.web.rm.metrics;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.web.metrics.Exposition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Counts what happens to policies. Thread-safe. */
final class PolicyTally implements Consumer<PolicyEvent> {
    private static final List<Double> PAUSE_BOUNDS = List.of(0.001, 0.005, 0.01, 0.05, 0.1, 1.0);
    private static final Set<PolicyEvent.Action> SWAPS = EnumSet.of(
            PolicyEvent.Action.USE,
            PolicyEvent.Action.REFRESH,
            PolicyEvent.Action.UPGRADE,
            PolicyEvent.Action.ROLLBACK);

    private final List<Long> pauses = new ArrayList<>(Collections.nCopies(PAUSE_BOUNDS.size() + 1, 0L));
    private double pausedSeconds;
    private long swaps;
    private long refusals;
    private long rollbacksByGuard;
    private long rollbacksByHand;

    @Override
    public synchronized void accept(PolicyEvent event) {
        if (event.isRefused()) {
            refusals++;
        } else if (SWAPS.contains(event.action())
                && !event.subject().name().isEmpty()
                && !event.subject().kind().equals(PluginKind.DEVICE.label())) {
            swaps++;
            double seconds = event.pause().toNanos() / 1e9;
            int bucket =
                    (int) PAUSE_BOUNDS.stream().filter(bound -> seconds > bound).count();
            pauses.set(bucket, pauses.get(bucket) + 1);
            pausedSeconds += seconds;
            if (event.action() == PolicyEvent.Action.ROLLBACK && event.cause().isEmpty()) {
                rollbacksByHand++;
            } else if (event.action() == PolicyEvent.Action.ROLLBACK) {
                rollbacksByGuard++;
            }
        }
    }

    synchronized void addTo(Exposition out) {
        out.counter("policy_swaps", "Policies put in force since the start, rollbacks included.", (double) swaps);
        out.counter("policy_refusals", "Changes of policies and plugins that were refused.", (double) refusals);
        Map.of("guard", rollbacksByGuard, "administrator", rollbacksByHand)
                .forEach((who, count) ->
                        out.counter("policy_rollbacks", "Returns to an earlier policy.", (double) count, "by", who));
        out.histogram(
                "policy_swap_pause_seconds",
                "The longest that each swap kept the scheduling thread at a time.",
                PAUSE_BOUNDS,
                List.copyOf(pauses),
                pausedSeconds);
    }
}
