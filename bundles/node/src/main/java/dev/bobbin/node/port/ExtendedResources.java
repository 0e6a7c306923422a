package dev.bobbin.node.port;

import java.util.Map;
import java.util.OptionalLong;

/**
 * What a container was granted besides memory and vcores.
 *
 * @param amounts by the name of their resource type
 * @param gpuSlot for a fraction of a GPU, the number that all sharers of one device have in common
 */
public record ExtendedResources(Map<String, Long> amounts, OptionalLong gpuSlot) {
    public static final ExtendedResources NONE = new ExtendedResources(Map.of(), OptionalLong.empty());

    public ExtendedResources {
        amounts = Map.copyOf(amounts);
    }
}
