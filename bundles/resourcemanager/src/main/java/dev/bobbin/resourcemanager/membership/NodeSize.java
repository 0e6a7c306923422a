package dev.bobbin.resourcemanager.membership;

import dev.bobbin.api.resource.Resources;
import java.time.Duration;
import java.util.Optional;

/**
 * What a node counts as offering, whatever it reports.
 *
 * @param amounts in which a custom type that is zero keeps the node's own amount
 * @param overcommit how long its containers may exceed that before the newest are preempted; empty for ever
 */
public record NodeSize(Resources amounts, Optional<Duration> overcommit) {
    /** A negative time stands for no limit. */
    public static NodeSize of(Resources amounts, long overcommitMillis) {
        return new NodeSize(
                amounts, overcommitMillis < 0 ? Optional.empty() : Optional.of(Duration.ofMillis(overcommitMillis)));
    }
}
