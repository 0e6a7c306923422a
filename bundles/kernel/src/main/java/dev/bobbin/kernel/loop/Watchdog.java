package dev.bobbin.kernel.loop;

import dev.bobbin.config.ThreadActivity;
import dev.bobbin.kernel.guard.Guarded;
import dev.bobbin.kernel.guard.WriterLease;
import java.time.Duration;
import java.util.Optional;

/**
 * Decides, from a look at the writer every {@link #TICK}, when a policy has held it up for too long. Only a call that is
 * seen twice counts, so no number of short ones adds up to a hang. It counts looks and not time, so a garbage collection
 * or a stopped process, which halts both threads, counts as one; and it leaves alone a thread that waits for a core.
 */
final class Watchdog {
    static final Duration TICK = Duration.ofMillis(50);

    /** A policy that answers this many nested calls between two looks is not the slow one. */
    private static final int MANY_NESTED_CALLS = 1000;

    private long lastCall = -1;
    private int lastNestedCalls;
    private ThreadActivity lastActivity = new ThreadActivity(Duration.ZERO, false);

    // Of the call that is under way.
    private Duration lasted = Duration.ZERO;
    private Duration charged = Duration.ZERO;

    /** Rises with the time that slow calls spin or block, and falls between them, so that a run of them adds up. */
    private Duration slowTime = Duration.ZERO;

    /** The policy to revoke, if the time has come. */
    Optional<Guarded> look(Optional<WriterLease.Observation> observation, ThreadActivity activity, Duration limit) {
        boolean isHeldUp = observation.filter(seen -> seen.call() == lastCall).isPresent();
        if (isHeldUp) {
            lasted = lasted.plus(TICK);
            charged = charged.plus(activity.chargedSince(lastActivity, TICK));
            slowTime = slowTime.plus(activity.spentSince(lastActivity, TICK));
        } else {
            lasted = Duration.ZERO;
            charged = Duration.ZERO;
            slowTime = slowTime.compareTo(TICK) > 0 ? slowTime.minus(TICK) : Duration.ZERO;
        }
        lastActivity = activity;
        if (observation.isEmpty()) {
            return Optional.empty();
        }
        WriterLease.Observation seen = observation.get();
        Guarded culprit =
                seen.nestedCalls() - lastNestedCalls >= MANY_NESTED_CALLS ? seen.outermost() : seen.innermost();
        lastCall = seen.call();
        lastNestedCalls = seen.nestedCalls();
        boolean hangs = lasted.compareTo(limit) >= 0 && charged.compareTo(limit) >= 0;
        return isHeldUp && (hangs || slowTime.compareTo(limit) >= 0) ? Optional.of(culprit) : Optional.empty();
    }
}
