package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.QueueView;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/** The part of the cluster that each leaf is configured to have. Its entitlement will not do: a new leaf has none yet. */
final class LeafFractions {
    /** What a parent's children ask of each partition together. It is kept so that a submission need not visit them all. */
    private record Children(long version, Map<String, CapacityValue.Sums> byPartition) {}

    private final QueueConfigs configs;

    /** It is thread-safe because rules are called again while a thread that was given up may still be in them. */
    private final Map<QueueView, Children> byParent = Collections.synchronizedMap(new WeakHashMap<>());

    LeafFractions(QueueConfigs configs) {
        this.configs = configs;
    }

    /** A leaf's largest part of any partition. */
    double of(QueueView leaf) {
        double total = (double) leaf.partition().total().memory();
        return total == 0
                ? 1
                : configs.of(leaf).partitions().byPartition().keySet().stream()
                        .mapToDouble(partition -> memory(leaf, partition, total) / total)
                        .max()
                        .orElseThrow();
    }

    private double memory(QueueView queue, String partition, double total) {
        return queue.parent()
                .map(parent ->
                        sums(parent, partition).partOf(memory(parent, partition, total), value(queue, partition)))
                .orElse(total);
    }

    private CapacityValue value(QueueView queue, String partition) {
        return configs.of(queue).partitions().in(partition).guaranteed().get(Resources.MEMORY);
    }

    private CapacityValue.Sums sums(QueueView parent, String partition) {
        Children children = byParent.get(parent);
        if (children == null || children.version != parent.childrenVersion()) {
            children = new Children(parent.childrenVersion(), new ConcurrentHashMap<>());
            byParent.put(parent, children);
        }
        CapacityValue.Sums sums = children.byPartition.get(partition);
        if (sums == null) {
            sums = CapacityValue.Sums.of(QueueConfigs.plannedChildren(parent).stream()
                    .map(child -> value(child, partition))
                    .toList());
            children.byPartition.put(partition, sums);
        }
        return sums;
    }
}
