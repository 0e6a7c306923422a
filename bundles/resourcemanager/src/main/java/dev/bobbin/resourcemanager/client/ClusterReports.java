package dev.bobbin.resourcemanager.client;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.Reports;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.cluster.report.QueueActivity;
import dev.bobbin.cluster.report.QueueDetail;
import dev.bobbin.cluster.report.Totals;
import dev.bobbin.daemon.Poller;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.QueueKey;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports on the cluster, its partitions, queues and nodes. Streams are fetched a slice at a time as they are read. Thread-safe. */
public final class ClusterReports implements AutoCloseable {
    /** The cluster and its queues in the default partition, at one instant. */
    public record Summary(ClusterReport cluster, QueueReport root) {}

    /**
     * How busy the cluster was at a time.
     *
     * @param use the fraction of each resource type that was allocated
     */
    public record UsageSample(
            long at, Map<String, Double> use, int containers, long pendingContainers, double grantsPerSecond) {}

    /** A node, and how many of its containers carry each allocation tag. */
    public record Tagged(NodeReport node, Map<String, Integer> tags) {}

    private final ClusterLoop loop;
    private final Slices slices;
    private final ApplicationStore store;

    private final UsageHistory history;
    private final Poller sampler;

    ClusterReports(ClusterLoop loop, ApplicationStore store, Path stateDirectory) {
        history = new UsageHistory(InstantSource.system(), stateDirectory);
        this.loop = loop;
        this.store = store;
        slices = new Slices(loop);

        sample();
        sampler = new Poller("usage-sampler", UsageHistory.INTERVAL, () -> {
            sample();
            history.save();
        });
    }

    private void sample() {
        try {
            history.add(cluster(), totals().grants());
        } catch (KernelException unavailable) {
            // A leader that is out of touch with its store may come back, and the history then has a gap.
        }
    }

    /** Those in force. It answers at once, without a turn on the scheduling thread. */
    public ClusterSettings settings() {
        return loop.settings();
    }

    /** A refresh may add types, and never changes their indexes. */
    public ResourceTypes resourceTypes() {
        return settings().resourceTypes();
    }

    public ClusterReport cluster() {
        return report(Reports::cluster);
    }

    public Summary summary() {
        return report(reports -> new Summary(reports.cluster(), reports.queues()));
    }

    public Totals totals() {
        return report(Reports::totals);
    }

    /** Up to 600 samples, evenly spread over the last while. Six hours are kept. */
    public List<UsageSample> usage(Duration period) {
        return history.last(period);
    }

    /** The default partition, then the others by name. This visits every node that has devices. */
    public List<PartitionReport> partitions() {
        return report(Reports::partitions);
    }

    /** The root of the queue tree in a partition; empty if the cluster has no such label. */
    public Optional<QueueReport> queues(String partition) {
        return report(reports -> reports.queues(partition));
    }

    /** How many live applications each queue has in a partition, by path. A queue that has none may be left out. */
    public Map<QueueKey, Integer> applicationsByQueue(String partition) {
        return report(reports -> reports.applicationsByQueue(partition));
    }

    /** The root of the queue tree in the default partition, with what has happened in each queue. */
    public QueueFigures queueFigures() {
        record Taken(QueueReport root, Map<String, QueueActivity> activity) {}
        Taken taken = report(reports -> new Taken(reports.queues(), reports.queueActivity()));
        return QueueFigures.ofRoot(taken.root(), taken.activity());
    }

    /** The details of some queues in a partition, by path. Those that do not exist are left out. */
    public Map<String, QueueDetail> details(Stream<String> paths, String partition) {
        return slices.fetch(
                        paths.distinct(),
                        (cluster, path) ->
                                cluster.reports().queue(path, partition).map(detail -> Map.entry(path, detail)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private <T> T report(Function<Reports, T> question) {
        return loop.call(cluster -> question.apply(cluster.reports()));
    }

    public PolicyReport policies() {
        return loop.call(cluster -> cluster.policies().current());
    }

    /** How busy the scheduling thread is. It answers at once. */
    public LoopReport load() {
        return loop.load();
    }

    /** False while changes wait in memory, and submissions are refused. */
    public boolean isStoreWritable() {
        return store.journal().fault().isEmpty();
    }

    /** By host and port, with a bounded number of those that have gone. */
    public Stream<NodeReport> nodes() {
        return slices.fetch(
                report(Reports::nodeIds).stream()
                        .sorted(Comparator.comparing(NodeId::host).thenComparing(NodeId::port)),
                (cluster, id) -> cluster.reports().node(id));
    }

    /** Those that are registered, in the same order. */
    public Stream<NodeSpec> liveNodes() {
        return nodes().filter(node -> node.state().isLive()).map(NodeReport::spec);
    }

    public Optional<NodeReport> node(NodeId id) {
        return report(reports -> reports.node(id));
    }

    public Stream<Tagged> tagged(Stream<NodeReport> nodes) {
        return slices.fetch(
                nodes,
                (cluster, node) -> Optional.of(
                        new Tagged(node, cluster.reports().tagsOn(node.spec().id()))));
    }

    /** What administrators have said of labels and attributes. */
    public Labelling labelling() {
        return loop.call(cluster -> cluster.labels().current());
    }

    /** The label of each node that has one: what administrators have set, and what live nodes add to it. */
    public Map<NodeId, String> labelsOfNodes() {
        Map<NodeId, String> labels = new HashMap<>(labelling().partitions());
        liveNodes().forEach(node -> labels.put(node.id(), node.partition()));
        labels.values().removeIf(String::isEmpty);
        return labels;
    }

    /** Likewise the attributes of each host that has any. */
    public SortedMap<String, Map<String, String>> attributesOfHosts() {
        SortedMap<String, Map<String, String>> hosts = new TreeMap<>();
        labelling().attributes().forEach((host, own) -> hosts.put(host, new HashMap<>(own)));
        liveNodes()
                .forEach(node -> hosts.computeIfAbsent(node.id().host(), host -> new HashMap<>())
                        .putAll(node.attributes()));
        hosts.values().removeIf(Map::isEmpty);
        return hosts;
    }

    @Override
    public void close() {
        sampler.close();
    }
}
