package dev.bobbin.node.port;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;

/**
 * What a node offers when it registers.
 *
 * @param types what the capacity's indexes stand for
 * @param sharesGpus whether it takes containers with a fraction of a GPU
 */
public record NodeResources(ResourceTypes types, Resources capacity, boolean sharesGpus, DeviceLayout layout) {
    /** Whether a ResourceManager that knows of the other would learn nothing from this. */
    public boolean isSameAs(NodeResources other) {
        return sharesGpus == other.sharesGpus
                && toString().equals(other.toString())
                && layout.news().equals(other.layout.news());
    }

    @Override
    public String toString() {
        return types.format(capacity);
    }
}
