package dev.bobbin.scheduler.capacity;

import java.util.Map;

/**
 * What a queue asks of each partition.
 *
 * @param elsewhere for the partitions that its settings do not name
 */
record PartitionCapacities(Map<String, Capacities> byPartition, Capacities elsewhere) {
    Capacities in(String partition) {
        return byPartition.getOrDefault(partition, elsewhere);
    }
}
