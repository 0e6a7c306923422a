package dev.bobbin.resourcemanager.client;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.QueueActivity;
import dev.bobbin.kernel.protocol.QueueReport;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A queue as Hadoop's tools count it, in the default partition.
 *
 * @param available its part of what is free, which goes to the queues that are short of their guarantees. So the parts of
 *     siblings never add up to more than their parent's
 */
public record QueueFigures(
        QueueReport report, QueueActivity activity, Resources available, List<QueueFigures> children) {
    static QueueFigures ofRoot(QueueReport root, Map<String, QueueActivity> activity) {
        return of(root, root.partitionTotal().minusOrZero(root.usage().used()), activity);
    }

    private static QueueFigures of(QueueReport queue, Resources available, Map<String, QueueActivity> activity) {
        Resources owed = queue.children().stream().map(QueueFigures::unused).reduce(Resources.NONE, Resources::plus);
        return new QueueFigures(
                queue,
                activity.getOrDefault(queue.path(), QueueActivity.NONE),
                available,
                queue.children().stream()
                        .map(child -> of(child, part(unused(child), owed, available), activity))
                        .toList());
    }

    private static Resources unused(QueueReport queue) {
        return queue.entitlement().guarantee().minusOrZero(queue.usage().used());
    }

    private static Resources part(Resources own, Resources all, Resources free) {
        return Resources.of(IntStream.range(0, own.length())
                .mapToLong(type -> all.get(type) <= free.get(type)
                        ? own.get(type)
                        : (long) ((double) own.get(type) * free.get(type) / all.get(type)))
                .toArray());
    }

    /** This queue and all below it, in tree order. */
    public Stream<QueueFigures> flatten() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(QueueFigures::flatten));
    }
}
