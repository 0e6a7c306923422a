package dev.bobbin.web.rm.metrics;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.report.ApplicationReport.State;
import dev.bobbin.cluster.report.QueueActivity;
import dev.bobbin.daemon.CachedAnswer;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.resourcemanager.client.QueueFigures;
import dev.bobbin.web.inspect.Figures;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.ObjectName;

/** Hadoop's {@code QueueMetrics}: a bean for each queue. Amounts are those of the default partition. Thread-safe. */
final class QueueBeans {
    private static final Pattern PLAIN = Pattern.compile("[^,=:\"*?\\n]+");

    private record Placed(QueueFigures queue, QueueReport parent) {}

    private final ClusterReports reports;
    private final String host;
    private final CachedAnswer<Map<String, Placed>> byPath = new CachedAnswer<>(this::fetch);

    QueueBeans(ClusterReports reports, String host) {
        this.reports = reports;
        this.host = host;
    }

    /** One for each queue that there is now. */
    Stream<Figures> beans() {
        return reports.queues(PartitionView.DEFAULT).stream()
                .flatMap(QueueReport::flatten)
                .map(QueueReport::path)
                .map(path -> new Figures(typeOf(path), () -> measure(path)));
    }

    /** Such as {@code QueueMetrics,q0=root,q1=etl}. */
    private static String typeOf(String path) {
        String[] parts = path.split("\\.", -1);
        return IntStream.range(0, parts.length)
                .mapToObj(at -> ",q" + at + "="
                        + (PLAIN.matcher(parts[at]).matches() ? parts[at] : ObjectName.quote(parts[at])))
                .collect(Collectors.joining("", "QueueMetrics", ""));
    }

    private Map<String, Placed> fetch() {
        QueueFigures root = reports.queueFigures();
        Map<String, Placed> all = new HashMap<>(Map.of(root.report().path(), new Placed(root, root.report())));
        root.flatten()
                .forEach(parent -> parent.children()
                        .forEach(child -> all.putIfAbsent(child.report().path(), new Placed(child, parent.report()))));
        return all;
    }

    private Map<String, Object> measure(String path) {
        Map<String, Object> figures =
                new TreeMap<>(Map.of("tag.Queue", path, "tag.Context", "yarn", "tag.Hostname", host));
        Placed placed = byPath.get().get(path);
        if (placed != null) {
            addActivity(figures, placed.queue().activity());
            addAmounts(figures, placed.queue());
            addShares(figures, placed.queue().report(), placed.parent());
        }
        return figures;
    }

    private static void addActivity(Map<String, Object> figures, QueueActivity activity) {
        figures.put("AppsSubmitted", activity.submitted());
        figures.put("AppsPending", activity.count(State.ACCEPTED));
        figures.put("AppsRunning", activity.count(State.RUNNING));
        figures.put("AppsCompleted", activity.count(State.FINISHED));
        figures.put("AppsFailed", activity.count(State.FAILED));
        figures.put("AppsKilled", activity.count(State.KILLED));
        figures.put("ActiveApplications", activity.count(State.ACCEPTED) + activity.count(State.RUNNING));
        figures.put("ActiveUsers", activity.users());
        figures.put("AggregateContainersAllocated", activity.granted());
        figures.put("AggregateContainersReleased", activity.released());
        figures.put("AggregateContainersPreempted", activity.preempted());
        for (int age = 0; age < activity.liveByAge().size(); age++) {
            figures.put(
                    "running_" + (age == 0 ? 0 : QueueActivity.AGE_BOUNDS.get(age - 1)),
                    activity.liveByAge().get(age));
        }
    }

    private static void addAmounts(Map<String, Object> figures, QueueFigures queue) {
        Usage usage = queue.report().usage();
        Entitlement entitlement = queue.report().entitlement();
        Map.of(
                        "Allocated", usage.used(),
                        "Pending", usage.pending(),
                        "Reserved", usage.reserved(),
                        "Available", queue.available(),
                        "Guaranteed", entitlement.guarantee(),
                        "MaxCapacity", entitlement.maximum(),
                        // The Fair Scheduler's names for those two.
                        "SteadyFairShare", entitlement.guarantee(),
                        "MaxShare", entitlement.maximum())
                .forEach((kind, amount) -> {
                    figures.put(kind + "MB", amount.memory());
                    figures.put(kind + "VCores", amount.vcores());
                });
        figures.put("AllocatedContainers", usage.containers());
        figures.put("PendingContainers", usage.pendingContainers());
        figures.put("ReservedContainers", usage.reservedContainers());
    }

    private static void addShares(Map<String, Object> figures, QueueReport queue, QueueReport parent) {
        Entitlement own = queue.entitlement();
        Resources used = queue.usage().used();
        figures.put("UsedCapacity", (float) used.dominantShareOf(own.guarantee()));
        figures.put("AbsoluteUsedCapacity", (float) used.dominantShareOf(queue.partitionTotal()));
        figures.put(
                "GuaranteedCapacity",
                memoryShare(own.guarantee(), parent.entitlement().guarantee()));
        figures.put("GuaranteedAbsoluteCapacity", memoryShare(own.guarantee(), queue.partitionTotal()));
        figures.put(
                "MaxCapacity", memoryShare(own.maximum(), parent.entitlement().maximum()));
        figures.put("MaxAbsoluteCapacity", memoryShare(own.maximum(), queue.partitionTotal()));
    }

    private static float memoryShare(Resources part, Resources whole) {
        return (float) Resources.of(part.memory()).dominantShareOf(whole);
    }
}
