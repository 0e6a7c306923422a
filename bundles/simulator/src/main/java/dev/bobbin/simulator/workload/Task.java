package dev.bobbin.simulator.workload;

import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.ResourceType;
import java.util.List;
import java.util.Map;

/**
 * Some containers that are alike.
 *
 * @param size by the name of each resource type
 * @param stage they are asked for once the job's tasks of all lower stages have ended
 */
public record Task(String name, Map<String, Long> size, int count, long millis, int priority, int stage, Place place) {
    /**
     * Where they run. Each part may be empty.
     *
     * @param host a preference, like the rack
     * @param gpuModels the node must have one of these
     * @param isGang whether they start all at once, and stop if one of them is lost
     */
    public record Place(String host, String rack, String partition, List<String> gpuModels, boolean isGang) {
        public static final Place ANYWHERE = new Place("", "", "", List.of(), false);
        static final Place GANG = new Place("", "", "", List.of(), true);
    }

    /** What one container has of a GPU, in thousandths. */
    public long gpuMilli() {
        return GpuUnits.WHOLE * size.getOrDefault(ResourceType.GPU, 0L) + size.getOrDefault(ResourceType.GPU_MILLI, 0L);
    }
}
