package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.QueueSpec;
import java.util.Map;
import java.util.Optional;

/**
 * All that the file says of a declared queue, or of those that are created from one template.
 *
 * @param leaf empty for a parent
 * @param creation how it creates children, if it does
 */
record QueueConfig(
        QueueSpec spec,
        PartitionCapacities partitions,
        boolean isPreemptable,
        Optional<LeafSettings> leaf,
        Optional<Creation> creation) {
    /**
     * The queues that a parent may create, by name or else under {@link CapacityKeys#WILDCARD}.
     *
     * @param children how many it may have in all
     * @param isManaged whether a child gets its guarantee only if all of it is still free
     */
    record Creation(
            Map<String, QueueConfig> leaves, Map<String, QueueConfig> parents, Quota children, boolean isManaged) {}

    Optional<QueueConfig> created(String name, boolean isLeaf) {
        return creation.map(kinds -> isLeaf ? kinds.leaves() : kinds.parents())
                .map(byName -> byName.getOrDefault(name, byName.get(CapacityKeys.WILDCARD)));
    }
}
