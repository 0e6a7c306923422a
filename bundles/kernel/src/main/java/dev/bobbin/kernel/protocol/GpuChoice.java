package dev.bobbin.kernel.protocol;

import dev.bobbin.api.resource.GpuPool;
import java.util.List;

/**
 * Where on its node a container's GPUs are. The node picks the devices within each pool.
 *
 * @param pools for each GPU, the {@link GpuPool#id} or {@link #FAILED}
 * @param isRequired whether the container must rather fail than have others
 */
public record GpuChoice(List<String> pools, boolean isRequired) {
    /** For a GPU that has failed under its holder, and that nobody gets afterwards. */
    public static final String FAILED = "failed";

    public GpuChoice {
        pools = List.copyOf(pools);
    }
}
