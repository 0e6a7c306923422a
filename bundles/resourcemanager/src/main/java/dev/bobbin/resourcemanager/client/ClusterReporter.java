package dev.bobbin.resourcemanager.client;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.cluster.report.QueueDetail;
import dev.bobbin.cluster.report.Reports;
import dev.bobbin.cluster.report.Totals;
import dev.bobbin.daemon.Poller;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.ClusterReports;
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
import java.util.stream.Stream;

/** Copies reports from the cluster, and samples its use until it is closed. */
final class ClusterReporter implements ClusterReports, AutoCloseable {
    private final ClusterLoop loop;
    private final Slices slices;
    private final ApplicationStore store;

    private final UsageHistory history = new UsageHistory(InstantSource.system());
    private final Poller sampler;

    ClusterReporter(ClusterLoop loop, ApplicationStore store) {
        this.loop = loop;
        this.store = store;
        slices = new Slices(loop);

        sample();
        sampler = new Poller("usage-sampler", UsageHistory.INTERVAL, this::sample);
    }

    private void sample() {
        try {
            history.add(cluster(), totals().grants());
        } catch (KernelException unavailable) {
            // A leader that is out of touch with its store may come back, and the history then has a gap.
        }
    }

    @Override
    public ClusterSettings settings() {
        return loop.settings();
    }

    @Override
    public ClusterReport cluster() {
        return report(Reports::cluster);
    }

    @Override
    public Summary summary() {
        return report(reports -> new Summary(reports.cluster(), reports.queues()));
    }

    @Override
    public Totals totals() {
        return report(Reports::totals);
    }

    @Override
    public List<UsageSample> usage(Duration period) {
        return history.last(period);
    }

    @Override
    public List<PartitionReport> partitions() {
        return report(Reports::partitions);
    }

    @Override
    public Optional<QueueReport> queues(String partition) {
        return report(reports -> reports.queues(partition));
    }

    @Override
    public Optional<QueueDetail> queue(String path, String partition) {
        return report(reports -> reports.queue(path, partition));
    }

    private <T> T report(Function<Reports, T> question) {
        return loop.call(cluster -> question.apply(cluster.reports()));
    }

    @Override
    public PolicyReport policies() {
        return loop.call(cluster -> cluster.policies().current());
    }

    @Override
    public LoopReport load() {
        return loop.load();
    }

    @Override
    public boolean isStoreWritable() {
        return store.journal().fault().isEmpty();
    }

    @Override
    public Stream<NodeReport> nodes() {
        return slices.fetch(
                report(Reports::nodeIds).stream()
                        .sorted(Comparator.comparing(NodeId::host).thenComparing(NodeId::port)),
                (cluster, id) -> cluster.reports().node(id));
    }

    @Override
    public Optional<NodeReport> node(NodeId id) {
        return report(reports -> reports.node(id));
    }

    @Override
    public Stream<Tagged> tagged(Stream<NodeReport> nodes) {
        return slices.fetch(
                nodes,
                (cluster, node) -> Optional.of(
                        new Tagged(node, cluster.reports().tagsOn(node.spec().id()))));
    }

    @Override
    public Labelling labelling() {
        return loop.call(cluster -> cluster.labels().current());
    }

    @Override
    public Map<NodeId, String> labelsOfNodes() {
        Map<NodeId, String> labels = new HashMap<>(labelling().partitions());
        liveNodes().forEach(node -> labels.put(node.id(), node.partition()));
        labels.values().removeIf(String::isEmpty);
        return labels;
    }

    @Override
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
