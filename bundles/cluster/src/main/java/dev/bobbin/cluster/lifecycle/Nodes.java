package dev.bobbin.cluster.lifecycle;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.recovery.KnownNode;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.Utilisation;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.time.Timers;
import java.util.ArrayList;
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

/** The registered nodes, and a bounded memory of those that have gone. */
public final class Nodes {
    private static final int REMEMBERED_DEPARTURES = 10_000;

    private final Map<NodeId, NodeRecord> registered = new LinkedHashMap<>();
    private final Map<NodeId, NodeReport> departed = new LinkedHashMap<>();

    /** Those that an earlier kernel had, and that have not registered with this one. */
    private final Map<NodeId, KnownNode> awaited = new LinkedHashMap<>();

    private final Chronicle chronicle;
    Labelling labelling = Labelling.NONE;

    /** Whether nothing is granted until the awaited nodes have come. */
    boolean holdUpScheduling;

    /** The registered nodes whose decommissioning has begun. */
    final Set<NodeRecord> draining = new LinkedHashSet<>();

    /** The registered nodes that are avoided for their failed launches. */
    final Set<NodeRecord> avoided = new HashSet<>();

    public final KnownSizes sizes;

    private long utilisedMemory;
    private long utilisedVcores;

    public Nodes(Chronicle chronicle, Timers timers) {
        this.sizes = new KnownSizes(timers);
        this.chronicle = chronicle;
    }

    Optional<NodeRecord> find(NodeId id) {
        return Optional.ofNullable(registered.get(id));
    }

    Collection<NodeRecord> registered() {
        return registered.values();
    }

    NodeRecord hostOf(Container container) {
        return Objects.requireNonNull(registered.get(container.node().id()));
    }

    /** Returns whether the node is one that had gone. */
    boolean add(NodeRecord node) {
        registered.put(node.spec.id(), node);
        return departed.remove(node.spec.id()) != null;
    }

    /** Has a change to a node remembered. */
    void changed(NodeRecord node) {
        chronicle.note(known(node));
    }

    KnownNode known(NodeRecord node) {
        return new KnownNode(toRemember(node.reported), Optional.empty(), node.drainsUntil, node.size);
    }

    private NodeSpec toRemember(NodeSpec node) {
        return node.labelled(node.partition(), Map.of())
                .withCapacity(sizes.ownSize(node.id()).orElse(node.capacity()));
    }

    void depart(NodeReport last) {
        chronicle.note(new KnownNode(
                toRemember(last.spec()), Optional.of(last.state()), OptionalLong.empty(), Optional.empty()));
        shelve(last);
    }

    private void shelve(NodeReport last) {
        registered.remove(last.spec().id());
        departed.put(last.spec().id(), last);
        sizes.departed(last.spec().id());
        if (departed.size() > REMEMBERED_DEPARTURES) {
            NodeId oldest = departed.keySet().iterator().next();
            departed.remove(oldest);
            sizes.forget(oldest);
            chronicle.forget(oldest);
        }
    }

    /** Takes up what an earlier kernel knew of a node. */
    void resume(KnownNode node) {
        sizes.note(node.reported(), node.size().orElse(Resources.NONE));
        node.departure().ifPresentOrElse(state -> shelve(absent(node, state)), () -> await(node));
    }

    static NodeReport absent(KnownNode node, NodeReport.State state) {
        return new NodeReport(node.reported(), state, Resources.NONE, 0, "", 0, Utilisation.NONE);
    }

    void await(KnownNode node) {
        awaited.put(node.reported().id(), node);
    }

    Map<NodeId, KnownNode> awaited() {
        return Collections.unmodifiableMap(awaited);
    }

    boolean awaitsAny() {
        return !awaited.isEmpty();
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

    Resources utilised() {
        return Resources.of(utilisedMemory, utilisedVcores);
    }

    List<NodeId> ids() {
        List<NodeId> ids = new ArrayList<>(registered.keySet());
        ids.addAll(departed.keySet());
        return Collections.unmodifiableList(ids);
    }

    Optional<NodeReport> report(NodeId id) {
        return find(id).map(NodeRecord::report).or(() -> Optional.ofNullable(departed.get(id)));
    }

    List<NodeReport> reports() {
        return Stream.concat(registered.values().stream().map(NodeRecord::report), departed.values().stream())
                .toList();
    }

    Map<NodeReport.State, Integer> countByState(int usable) {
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
