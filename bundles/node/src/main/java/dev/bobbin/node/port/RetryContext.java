package dev.bobbin.node.port;

import java.time.Duration;
import java.util.Set;

/**
 * When a failed command runs again in the same container.
 *
 * @param limit how many times; negative for no limit
 * @param exitCodes those worth a retry; empty for all
 * @param window how long a failure counts against the limit; zero for ever
 */
public record RetryContext(int limit, Set<Integer> exitCodes, Duration pause, Duration window) {
    public static final RetryContext NEVER = new RetryContext(0, Set.of(), Duration.ZERO, Duration.ZERO);
}
