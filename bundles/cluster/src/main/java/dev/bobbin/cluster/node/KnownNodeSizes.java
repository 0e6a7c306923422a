package dev.bobbin.cluster.node;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.time.Expiry;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each node offers at its best: every member, in whatever state, and those that have gone lately and may come back. */
final class KnownNodeSizes {
    private static final Duration LONGEST_ABSENCE = Duration.ofDays(1);

    /**
     * One node.
     *
     * @param own what it reports, with all its devices
     * @param best that, or more as an administrator has set
     */
    private record Entry(NodeSpec own, Resources best, Expiry.Deadline absence) {}

    private final Map<NodeId, Entry> entries = new LinkedHashMap<>();
    private final Map<Resources, Integer> nodesBySize = new HashMap<>();
    private final Expiry<NodeId> absences;
    private @Nullable Resources largest;

    KnownNodeSizes(Timers timers) {
        absences = timers.expiry(LONGEST_ABSENCE, this::forget);
    }

    static boolean isSameMachine(NodeSpec one, NodeSpec other) {
        return one.capacity().memory() == other.capacity().memory()
                && one.capacity().vcores() == other.capacity().vcores();
    }

    /** Notes a node that is, or is expected to be, a member. Devices that it withholds go on counting. */
    void note(NodeSpec reported, Resources offered) {
        NodeSpec own = Optional.ofNullable(entries.get(reported.id()))
                .map(Entry::own)
                .filter(earlier -> isSameMachine(earlier, reported)
                        && (!earlier.capacity().fitsIn(reported.capacity())
                                || usableGpus(earlier) > usableGpus(reported)))
                .map(earlier -> withDevicesOf(earlier, reported))
                .orElse(reported);
        forget(reported.id());
        Entry entry = new Entry(own, own.capacity().max(offered), absences.watch(reported.id()));
        entries.put(reported.id(), entry);
        nodesBySize.merge(entry.best, 1, Integer::sum);
        largest = null;
    }

    private static int usableGpus(NodeSpec node) {
        return node.gpuPools().orElse(List.of()).stream()
                .mapToInt(GpuPool::count)
                .sum();
    }

    /** The attributes and pools that describe devices go with them. */
    private static NodeSpec withDevicesOf(NodeSpec earlier, NodeSpec reported) {
        Map<String, String> attributes = new HashMap<>(earlier.attributes());
        attributes.putAll(reported.attributes());
        return reported.withCapacity(reported.capacity().max(earlier.capacity()))
                .labelled(reported.partition(), attributes)
                .withGpuPools(usableGpus(earlier) > usableGpus(reported) ? earlier.gpuPools() : reported.gpuPools());
    }

    void departed(NodeId node) {
        Optional.ofNullable(entries.get(node)).ifPresent(entry -> entry.absence.renew());
    }

    void forget(NodeId node) {
        Entry entry = entries.remove(node);
        if (entry != null) {
            entry.absence.cancel();
            nodesBySize.computeIfPresent(entry.best, (size, nodes) -> nodes == 1 ? null : nodes - 1);
            largest = null;
        }
    }

    /** What a node reports, with the most devices that it has had. */
    Optional<NodeSpec> own(NodeId node) {
        return Optional.ofNullable(entries.get(node)).map(Entry::own);
    }

    /** The most of each type that any node has; empty if none is known. */
    Optional<Resources> largest() {
        if (largest == null && !entries.isEmpty()) {
            largest = nodesBySize.keySet().stream().reduce(Resources.NONE, Resources::max);
        }
        return Optional.ofNullable(largest);
    }

    Stream<NodeSpec> all() {
        return entries.values().stream().map(entry -> entry.own.withCapacity(entry.best));
    }
}
