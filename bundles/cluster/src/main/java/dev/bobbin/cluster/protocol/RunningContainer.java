package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.GpuChoice;
import dev.bobbin.kernel.protocol.Grant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * A running container, as its node describes it when it registers. The fields are those of its {@link Grant}.
 *
 * @param gpuChoice the GPUs that it has, which may differ from those that it was granted
 * @param failedDevices those of its devices that have failed
 */
public record RunningContainer(
        ContainerId id,
        Resources size,
        int priority,
        long requestId,
        boolean isUnlabelled,
        Set<String> tags,
        long grantedAt,
        OptionalLong gpuSlot,
        Optional<GpuChoice> gpuChoice,
        Resources failedDevices) {}
