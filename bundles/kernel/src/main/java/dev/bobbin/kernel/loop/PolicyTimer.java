package dev.bobbin.kernel.loop;

import dev.bobbin.config.ThreadActivity;
import dev.bobbin.kernel.guard.WriterLease;
import dev.bobbin.kernel.policy.OutcomeFigures.PolicyTime;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Estimates the writer's time inside policies from the {@link Watchdog}'s looks, so that no call is timed. As there, time in which
 * the machine gave the thread no turn does not count. Thread-safe.
 */
final class PolicyTimer {
    private long lastCall = -1;
    private ThreadActivity lastActivity = new ThreadActivity(Duration.ZERO, false);
    private long looks;
    private PolicyTime time = PolicyTime.NONE;

    synchronized void look(Optional<WriterLease.Observation> observation, ThreadActivity activity) {
        looks++;
        if (observation.isPresent()) {
            boolean isLong = observation.get().call() == lastCall;
            Duration spent = withinTick(
                    isLong
                            ? activity.chargedSince(lastActivity, Watchdog.TICK)
                            : activity.spentSince(lastActivity, Watchdog.TICK));
            time = time.plus(new PolicyTime(spent, isLong ? spent : Duration.ZERO));
            lastCall = observation.get().call();
        }
        lastActivity = activity;
    }

    /** A new writer's time on a core begins at zero. */
    private static Duration withinTick(Duration spent) {
        return spent.isNegative() ? Duration.ZERO : Collections.min(List.of(spent, Watchdog.TICK));
    }

    /** What the looks since the last call make of a time. */
    synchronized PolicyTime take(Duration observed) {
        double scale = looks == 0 ? 0 : (double) observed.toNanos() / (looks * Watchdog.TICK.toNanos());
        PolicyTime taken =
                new PolicyTime(Duration.ofNanos((long) (time.total().toNanos() * scale)), Duration.ofNanos((long)
                        (time.inLongCalls().toNanos() * scale)));
        looks = 0;
        time = PolicyTime.NONE;
        return taken;
    }
}
