package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.QueueDetail;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.resourcemanager.client.ClusterReports;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The queue tree in every partition, with its details.
 *
 * @param roots by partition, the default one first
 */
record QueueTrees(HadoopResources resources, SortedMap<String, QueueReport> roots, Map<Place, Queue> byPlace) {
    record Place(String path, String partition) {}

    /** One queue in one partition. */
    record Queue(String partition, QueueReport report, QueueReport parent, QueueReport root, QueueDetail detail) {
        <T> T trait(String name, Class<T> type, T fallback) {
            return type.isInstance(detail.traits().get(name))
                    ? type.cast(detail.traits().get(name))
                    : fallback;
        }

        Resources amount(String trait, Resources fallback) {
            return trait(trait, Resources.class, fallback);
        }
    }

    static QueueTrees fetch(ClusterReports reports) {
        ClusterReport cluster = reports.cluster();
        SortedMap<String, QueueReport> roots = new TreeMap<>();
        Map<Place, Queue> byPlace = new HashMap<>();
        for (String partition : cluster.partitions()) {
            reports.queues(partition).ifPresent(root -> {
                roots.put(partition, root);
                Map<String, QueueReport> parents = new HashMap<>();
                root.flatten().forEach(parent -> planned(parent).forEach(child -> parents.put(child.path(), parent)));
                Map<String, QueueDetail> details =
                        reports.details(root.flatten().map(QueueReport::path), partition);
                root.flatten().filter(QueueTrees::isPlanned).forEach(report -> {
                    QueueDetail detail = details.get(report.path());
                    if (detail != null) {
                        QueueReport parent = parents.getOrDefault(report.path(), root);
                        byPlace.put(
                                new Place(report.path(), partition),
                                new Queue(partition, report, parent, root, detail));
                    }
                });
            });
        }
        return new QueueTrees(new HadoopResources(cluster.resourceTypes()), roots, byPlace);
    }

    /** A draining queue has no details, and may have the path of a queue that has. */
    private static boolean isPlanned(QueueReport queue) {
        return queue.state() != QueueReport.State.DRAINING;
    }

    private static Stream<QueueReport> planned(QueueReport parent) {
        return parent.children().stream().filter(QueueTrees::isPlanned);
    }

    Queue root() {
        return Objects.requireNonNull(byPlace.get(new Place(QueueSpec.ROOT, PartitionView.DEFAULT)));
    }

    Stream<Queue> childrenOf(Queue parent) {
        return planned(parent.report())
                .flatMap(child -> Stream.ofNullable(byPlace.get(new Place(child.path(), parent.partition()))));
    }

    /** The same queue in each partition that it may use. */
    List<Queue> everywhere(Queue queue) {
        Set<String> allowed = queue.report().partitions();
        return roots.keySet().stream()
                .filter(partition ->
                        partition.isEmpty() || allowed.contains(partition) || allowed.contains(QueueSpec.ANY_PARTITION))
                .flatMap(partition ->
                        Stream.ofNullable(byPlace.get(new Place(queue.report().path(), partition))))
                .toList();
    }

    /** Adds amounts of resources to an object, each after its name. */
    ObjectNode with(ObjectNode object, Map<String, Resources> amounts) {
        new TreeMap<>(amounts).forEach((name, amount) -> object.set(name, resources.describe(amount)));
        return object;
    }
}
