package dev.bobbin.node.container;

import dev.bobbin.node.port.RetryContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** Counts one container's failures against its rules. */
final class Retries {
    private final RetryContext rules;
    private final Deque<Instant> failures = new ArrayDeque<>();

    Retries(RetryContext rules) {
        this.rules = rules;
    }

    /** Notes an exit, and says whether the command runs again. */
    boolean allow(int exitCode, Instant now) {
        // As in Hadoop, a command that was killed by KILL or TERM was meant to end.
        boolean failed = exitCode != 0 && exitCode != 137 && exitCode != 143;
        if (!failed || !(rules.exitCodes().isEmpty() || rules.exitCodes().contains(exitCode))) {
            return false;
        }
        if (rules.limit() < 0) {
            return true;
        }
        if (!rules.window().isZero()) {
            failures.removeIf(failure -> Duration.between(failure, now).compareTo(rules.window()) > 0);
        }
        failures.add(now);
        return failures.size() <= rules.limit();
    }
}
