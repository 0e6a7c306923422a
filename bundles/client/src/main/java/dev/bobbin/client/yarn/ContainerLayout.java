package dev.bobbin.client.yarn;

import java.util.Optional;

/**
 * How many containers an application wants, and how they must lie.
 *
 * @param count applies unless the placement has counts of its own
 * @param placement in the syntax of Hadoop's distributed shell
 * @param isGang whether they must be granted all at once
 */
public record ContainerLayout(int count, Optional<String> placement, boolean isGang) {
    public static final int MAX_CONTAINERS = 100_000;

    /** Containers that may run anywhere, and start as they come. */
    public static ContainerLayout of(int count) {
        return new ContainerLayout(count, Optional.empty(), false);
    }
}
