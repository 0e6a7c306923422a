package dev.bobbin.cluster.node;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.application.ContainerHosts;
import dev.bobbin.cluster.protocol.ContainerSignal;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.recovery.KnownNode;
import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.Utilisation;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.time.Timers;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** The registered nodes, and a bounded number of those that have gone. Each change goes to the recorder. */
public final class NodeRecords implements ContainerHosts {
    private static final int REMEMBERED_DEPARTURES = 10_000;

    private final Map<NodeId, NodeRecord> registered = new LinkedHashMap<>();
    private final Map<NodeId, NodeReport> departed = new LinkedHashMap<>();

    /** Those that an earlier kernel had, and that have not registered with this one. */
    private final Map<NodeId, KnownNode> awaited = new LinkedHashMap<>();

    /** Whether containers may be running on nodes of which nothing is known, as after an import from Hadoop. */
    boolean awaitsUnknown;

    private Recorder recorder = Recorder.NONE;
    Labelling labelling = Labelling.NONE;

    /** The registered nodes whose decommissioning has begun. */
    final Set<NodeRecord> draining = new LinkedHashSet<>();

    /** The registered nodes that are avoided for their failed launches. */
    final Set<NodeRecord> avoided = new HashSet<>();

    final KnownNodeSizes sizes;

    private final Ledger ledger;

    private long utilisedMemory;
    private long utilisedVcores;

    public NodeRecords(Ledger ledger, Timers timers) {
        this.ledger = ledger;
        this.sizes = new KnownNodeSizes(timers);
    }

    Optional<NodeRecord> find(NodeId id) {
        return Optional.ofNullable(registered.get(id));
    }

    Collection<NodeRecord> registered() {
        return registered.values();
    }

    private NodeRecord hostOf(Container container) {
        return Objects.requireNonNull(registered.get(container.node().id()));
    }

    @Override
    public void stop(Container container) {
        NodeRecord node = hostOf(container);
        node.toKill.add(container.id());
        node.released(container);
        if (node.failedDevices.containsKey(container.id())) {
            node.loseFailedDevicesOf(container.id());
            respecify(node, node.reported);
        }
    }

    /** Applies the labels in force to what a node reports. It keeps its containers; if it has shrunk, it gets no more until they fit. */
    void respecify(NodeRecord node, NodeSpec reported) {
        GpuUnits gpus = ledger.types().gpus();
        node.reported = reported;
        Resources capacity = node.capacity();
        NodeSpec spec = labelling.applyTo(reported).withCapacity(gpus.withDevices(capacity, gpus.devices(capacity)));
        if (node.usable != null && !spec.equals(node.spec)) {
            ledger.respecify(node.usable, spec);
        }
        node.spec = spec;
        sizes.note(reported, capacity);
    }

    @Override
    public void signal(Container container, ContainerSignal signal) {
        hostOf(container).signals.add(signal);
    }

    @Override
    public void cleanUp(NodeId id, ApplicationId application) {
        find(id).ifPresent(node -> node.finishedApplications.add(application));
    }

    /** Returns whether the node is one that had gone. */
    boolean add(NodeRecord node) {
        registered.put(node.spec.id(), node);
        return departed.remove(node.spec.id()) != null;
    }

    /** Records a change to a node. */
    void changed(NodeRecord node) {
        recorder.node(known(node));
    }

    KnownNode known(NodeRecord node) {
        return new KnownNode(toRecord(node.reported), Optional.empty(), node.drainsUntil, node.size);
    }

    private NodeSpec toRecord(NodeSpec node) {
        NodeSpec own = sizes.own(node.id()).orElse(node);
        return node.labelled(node.partition(), Map.of())
                .withCapacity(own.capacity())
                .withGpuPools(own.gpuPools());
    }

    void depart(NodeReport last) {
        recorder.node(new KnownNode(
                toRecord(last.spec()), Optional.of(last.state()), OptionalLong.empty(), Optional.empty()));
        addDeparted(last);
    }

    private void addDeparted(NodeReport last) {
        registered.remove(last.spec().id());
        departed.put(last.spec().id(), last);
        sizes.departed(last.spec().id());
        if (departed.size() > REMEMBERED_DEPARTURES) {
            NodeId oldest = departed.keySet().iterator().next();
            departed.remove(oldest);
            sizes.forget(oldest);
            recorder.forget(oldest);
        }
    }

    /** Takes up what earlier kernels knew of nodes, and records from now on. */
    void resume(List<KnownNode> known, Recorder next) {
        recorder = next;
        for (KnownNode node : known) {
            sizes.note(node.reported(), node.size().orElse(Resources.NONE));
            node.departure().ifPresentOrElse(state -> addDeparted(absent(node, state)), () -> await(node));
        }
    }

    static NodeReport absent(KnownNode node, NodeReport.State state) {
        return new NodeReport(node.reported(), state, Resources.NONE, 0, "", 0, Utilisation.NONE, List.of());
    }

    /** An awaited node under the labels in force, with the most that its containers can hold. */
    NodeSpec atItsLargest(KnownNode node) {
        GpuUnits gpus = ledger.types().gpus();
        Resources capacity = node.reported().capacity().max(node.size().orElse(Resources.NONE));
        return labelling.applyTo(node.reported()).withCapacity(gpus.withDevices(capacity, gpus.devices(capacity)));
    }

    void await(KnownNode node) {
        awaited.put(node.reported().id(), node);
    }

    Map<NodeId, KnownNode> awaited() {
        return Collections.unmodifiableMap(awaited);
    }

    @Override
    public boolean awaitsAny() {
        return awaitsUnknown || !awaited.isEmpty();
    }

    /** What was known of a node, if it was awaited. It no longer is. */
    Optional<KnownNode> stopAwaiting(NodeId id) {
        return Optional.ofNullable(awaited.remove(id));
    }

    /** Brings a node's part in {@link #utilised} up to date. Like its capacity, it counts only while the node is usable. */
    void recount(NodeRecord node) {
        long memory = node.usable == null ? 0 : node.utilisation.memoryOf(node.usable.offered());
        long vcores = node.usable == null ? 0 : node.utilisation.vcoresOf(node.usable.offered());
        utilisedMemory += memory - node.utilisedMemory;
        utilisedVcores += vcores - node.utilisedVcores;
        node.utilisedMemory = memory;
        node.utilisedVcores = vcores;
    }

    public Resources utilised() {
        return Resources.of(utilisedMemory, utilisedVcores);
    }

    /** The most of each type that any known node has; empty if none is known. */
    public Optional<Resources> largestSize() {
        return sizes.largest();
    }

    /** How many are registered or awaited. */
    int members() {
        return registered.size() + awaited.size();
    }

    public int awaitedCount() {
        return awaited.size();
    }

    public int avoidedCount() {
        return avoided.size();
    }

    /** How many of a node's containers carry each allocation tag. */
    public Map<String, Integer> tagsOn(NodeId id) {
        return find(id).map(node -> node.usable).map(Node::tagTotals).orElse(Map.of());
    }

    public List<NodeId> ids() {
        return Stream.concat(registered.keySet().stream(), departed.keySet().stream())
                .toList();
    }

    public Optional<NodeReport> report(NodeId id) {
        return find(id).map(NodeRecord::report).or(() -> Optional.ofNullable(departed.get(id)));
    }

    public List<NodeReport> reports() {
        return Stream.concat(registered.values().stream().map(NodeRecord::report), departed.values().stream())
                .toList();
    }

    public Map<NodeReport.State, Integer> countByState(int usable) {
        Map<NodeReport.State, Integer> counts = new EnumMap<>(NodeReport.State.class);
        Arrays.stream(NodeReport.State.values()).forEach(state -> counts.put(state, 0));
        departed.values().forEach(node -> counts.merge(node.state(), 1, Integer::sum));
        int decommissioning =
                (int) draining.stream().filter(node -> node.usable != null).count();
        counts.put(NodeReport.State.RUNNING, usable - decommissioning);
        counts.put(NodeReport.State.DECOMMISSIONING, decommissioning);
        counts.put(NodeReport.State.UNHEALTHY, registered.size() - usable);
        return Collections.unmodifiableMap(counts);
    }
}
