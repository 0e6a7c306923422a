package dev.bobbin.resourcemanager.client;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.resourcemanager.service.NodeReports;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Copies reports on nodes from the cluster. */
final class NodeReporter implements NodeReports {
    private final ClusterLoop loop;
    private final Slices slices;

    NodeReporter(ClusterLoop loop) {
        this.loop = loop;
        slices = new Slices(loop);
    }

    @Override
    public Stream<NodeReport> nodes() {
        return slices.fetch(
                loop.call(cluster -> cluster.reports().nodeIds()).stream()
                        .sorted(Comparator.comparing(NodeId::host).thenComparing(NodeId::port)),
                (cluster, id) -> cluster.reports().node(id));
    }

    @Override
    public Optional<NodeReport> node(NodeId id) {
        return loop.call(cluster -> cluster.reports().node(id));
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
}
