package dev.bobbin.resourcemanager.service;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.VisibleApplication;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Long lists, fetched from the kernel a slice at a time as they are read, so that they neither stall scheduling nor fill the
 * heap. Each entry is as it was at one instant, but not all at the same. An empty viewer stands for an administrator. Thread-safe.
 */
public record Listings(ClusterLoop loop) {
    private static final int SLICE = 128;

    /** Explaining is most of the cost of a report. */
    private static final int EXPLAINED = 200;

    /** In order of submission. None says why it waits. */
    public Stream<VisibleApplication> applications(Optional<User> viewer) {
        return inSlices(
                loop.call(kernel -> kernel.reports().applicationIds()).stream(),
                (kernel, id) -> kernel.reports().outline(id).map(application -> sight(kernel, application, viewer)));
    }

    /** Has the first 200 that wait say why. */
    public Stream<VisibleApplication> explained(Stream<VisibleApplication> outlines) {
        AtomicInteger count = new AtomicInteger();
        return outlines.map(outline -> outline.isViewable()
                        && outline.application().usage().pendingContainers() > 0
                        && count.incrementAndGet() <= EXPLAINED
                ? loop.call(kernel -> kernel.reports()
                                .application(outline.application().id()))
                        .map(whole -> new VisibleApplication(whole, true))
                        .orElse(outline)
                : outline);
    }

    public Optional<VisibleApplication> application(ApplicationId id, Optional<User> viewer) {
        return loop.call(
                kernel -> kernel.reports().application(id).map(application -> sight(kernel, application, viewer)));
    }

    private static VisibleApplication sight(Cluster kernel, ApplicationReport application, Optional<User> viewer) {
        return new VisibleApplication(
                application,
                viewer.isEmpty() || kernel.access().may(viewer.get(), AccessControl.Right.VIEW, application.id()));
    }

    /** By host and port. */
    public Stream<NodeReport> nodes() {
        return inSlices(
                loop.call(kernel -> kernel.reports().nodeIds()).stream()
                        .sorted(Comparator.comparing(NodeId::host).thenComparing(NodeId::port)),
                (kernel, id) -> kernel.reports().node(id));
    }

    /** Those that are registered, in the same order. */
    public Stream<NodeSpec> liveNodes() {
        return nodes().filter(node -> node.state().isLive()).map(NodeReport::spec);
    }

    /** The label of each node that has one: what administrators have set, and what live nodes add to it. */
    public Map<NodeId, String> labelsOfNodes() {
        Map<NodeId, String> labels =
                new HashMap<>(loop.call(kernel -> kernel.labels().current()).partitions());
        liveNodes().forEach(node -> labels.put(node.id(), node.partition()));
        labels.values().removeIf(String::isEmpty);
        return labels;
    }

    /** Looks up each key on the kernel's thread, and leaves out those that have gone. */
    public <K, T> Stream<T> inSlices(Stream<K> keys, BiFunction<Cluster, K, Optional<T>> lookup) {
        Iterator<K> rest = keys.iterator();
        return Stream.generate(() -> nextSlice(rest))
                .takeWhile(slice -> !slice.isEmpty())
                .flatMap(slice ->
                        loop
                                .call(kernel -> slice.stream()
                                        .flatMap(key -> lookup.apply(kernel, key).stream())
                                        .toList())
                                .stream());
    }

    private static <K> List<K> nextSlice(Iterator<K> keys) {
        List<K> slice = new ArrayList<>();
        while (slice.size() < SLICE && keys.hasNext()) {
            slice.add(keys.next());
        }
        return slice;
    }
}
