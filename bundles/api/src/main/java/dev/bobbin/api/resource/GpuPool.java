package dev.bobbin.api.resource;

/**
 * Those usable GPUs of a node that are alike in all that a request can ask for. A text that is not known is empty.
 *
 * @param id tells it from the node's other pools, and outlasts restarts
 * @param memoryMb of each GPU; zero if it is not known
 * @param linkGroup a name that GPUs of the node share if each has a direct link to all the others, such as NVLink
 * @param numaNodes those to which the GPUs are attached, as in {@code 0} or {@code 0,1}
 */
public record GpuPool(String id, String model, long memoryMb, String linkGroup, String numaNodes, int count) {
    /** The same pool with another number of GPUs. */
    public GpuPool withCount(int otherCount) {
        return new GpuPool(id, model, memoryMb, linkGroup, numaNodes, otherCount);
    }
}
