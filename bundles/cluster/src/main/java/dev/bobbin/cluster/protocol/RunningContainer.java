package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.Grant;
import java.util.OptionalLong;
import java.util.Set;

/**
 * A running container, as its node describes it when it registers. The fields are those of its {@link Grant}.
 */
public record RunningContainer(
        ContainerId id,
        Resources size,
        int priority,
        long requestId,
        boolean isUnlabelled,
        Set<String> tags,
        long grantedAt,
        OptionalLong gpuSlot) {}
