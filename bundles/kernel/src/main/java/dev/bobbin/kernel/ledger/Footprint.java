package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;

/** All that decides whether a node has room for a container. */
public record Footprint(Resources shape, GpuNeeds needs) {
    static final Footprint NONE = new Footprint(Resources.NONE, GpuNeeds.NONE);

    /** Drops the needs that cannot apply: all without a GPU, and links without a second one. */
    public static Footprint of(Resources shape, GpuNeeds needs, GpuUnits gpus) {
        if (needs.isNone() || gpus.thousandths(shape) == 0) {
            return new Footprint(shape, GpuNeeds.NONE);
        }
        return new Footprint(
                shape, gpus.devices(shape) > 1 ? needs : new GpuNeeds(needs.model(), needs.memoryMb(), false));
    }
}
