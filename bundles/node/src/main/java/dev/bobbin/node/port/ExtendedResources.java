package dev.bobbin.node.port;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a container was granted besides memory and vcores.
 *
 * @param amounts by the name of their resource type
 * @param gpuSlot for a fraction of a GPU, the number that all sharers of one device have in common
 * @param gpuPools present if the ResourceManager has chosen them
 */
public record ExtendedResources(Map<String, Long> amounts, OptionalLong gpuSlot, Optional<Pools> gpuPools) {
    public static final ExtendedResources NONE = new ExtendedResources(Map.of(), OptionalLong.empty());

    public ExtendedResources {
        amounts = Map.copyOf(amounts);
    }

    public ExtendedResources(Map<String, Long> amounts, OptionalLong gpuSlot) {
        this(amounts, gpuSlot, Optional.empty());
    }

    /**
     * The pool of each of a container's GPUs.
     *
     * @param isRequired whether it must rather fail than have others
     */
    public record Pools(List<String> ids, boolean isRequired) {}
}
