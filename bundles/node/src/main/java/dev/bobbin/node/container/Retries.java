package dev.bobbin.node.container;

import dev.bobbin.node.port.Exit;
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
        if (!Exit.isFailure(exitCode)
                || !(rules.exitCodes().isEmpty() || rules.exitCodes().contains(exitCode))) {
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
