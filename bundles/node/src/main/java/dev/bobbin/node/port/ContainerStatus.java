package dev.bobbin.node.port;

import dev.bobbin.api.cluster.ContainerId;
import org.jspecify.annotations.Nullable;

/**
 * A container's state.
 *
 * @param token as in {@link Launch}
 * @param exit null from acceptance until the last of its processes is gone
 */
public record ContainerStatus(
        ContainerId id, Bytes token, @Nullable Exit exit) {}
