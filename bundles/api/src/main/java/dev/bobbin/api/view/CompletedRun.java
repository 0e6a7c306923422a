package dev.bobbin.api.view;

import java.time.Duration;
import java.util.Optional;

/**
 * An application that has ended, well or not, after it was granted more than a master. Unlike a view, it may be kept.
 *
 * @param estimate as in {@link ApplicationView#estimate}
 * @param runTime from its last attempt's first container that was no master to its end
 * @param hasSucceeded otherwise it has failed or been killed, and may have stopped long before its work was done
 */
public record CompletedRun(
        String user, String name, String type, Optional<Duration> estimate, Duration runTime, boolean hasSucceeded) {}
