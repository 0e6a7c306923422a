package dev.bobbin.client.yarn;

import java.util.List;
import java.util.Optional;

/**
 * How many containers an application wants, and how they must lie.
 *
 * @param count applies unless the placement has counts of its own
 * @param placement in the syntax of Hadoop's distributed shell
 * @param isGang whether they must be granted all at once
 * @param requireSame the levels, such as {@code rack}, at which a gang's nodes must be alike
 * @param preferSame those at which they had better be
 */
public record ContainerLayout(
        int count, Optional<String> placement, boolean isGang, List<String> requireSame, List<String> preferSame) {
    public static final int MAX_CONTAINERS = 100_000;

    public ContainerLayout {
        requireSame = List.copyOf(requireSame);
        preferSame = List.copyOf(preferSame);
    }

    /** Containers that may run anywhere, and start as they come. */
    public static ContainerLayout of(int count) {
        return new ContainerLayout(count, Optional.empty(), false, List.of(), List.of());
    }
}
