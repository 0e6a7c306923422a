package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.kernel.protocol.GpuChoice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The free GPUs of a node that meet some needs, and the choice among them. */
public final class FreeGpus {
    /** Each with the count that is free. */
    private final List<GpuPool> pools = new ArrayList<>();

    private final GpuNeeds needs;

    /** The GPUs that are taken, or that an administrator has taken away, and that may be of any pool. */
    private final int unplaced;

    FreeGpus(TakenGpus taken, Node node, GpuNeeds needs) {
        this.needs = needs;
        Map<String, Integer> counts = new HashMap<>();
        taken.pools().forEach(pool -> counts.merge(pool, 1, Integer::sum));
        int failed = counts.getOrDefault(GpuChoice.FAILED, 0);
        int elsewhere = (int) taken.pools().count() - failed;
        for (GpuPool pool : node.gpuPools()) {
            int placed = Math.min(pool.count(), counts.getOrDefault(pool.id(), 0));
            elsewhere -= placed;
            if (needs.accepts(pool)) {
                pools.add(pool.withCount(pool.count() - placed));
            }
        }
        long beyondCapacity = sum(node.gpuPools()) + failed - node.gpus().devices(node.capacity());
        unplaced = elsewhere + (int) Math.max(0, beyondCapacity);
        if (!needs.isNone()) {
            pools.replaceAll(pool -> pool.withCount(Math.max(0, pool.count() - unplaced)));
        }
    }

    /** The pools that meet the needs, each with the count that is free. */
    List<GpuPool> pools() {
        return Collections.unmodifiableList(pools);
    }

    /** The most that one container can get. Negative if the node has given out more than it has. */
    int most() {
        return needs.isNone()
                ? sum(pools) - unplaced
                : scopes().stream().mapToInt(FreeGpus::sum).max().orElse(0);
    }

    /** The sets of pools from one of which a container must get all its GPUs, that with the most free first. */
    public List<List<GpuPool>> scopes() {
        return groups(pools, pool -> needs.isLinked() ? pool.linkGroup() : "").stream()
                .sorted(Comparator.comparingInt(scope -> -sum(scope)))
                .toList();
    }

    /** The pool of each free GPU. */
    List<String> all() {
        return ids(pools);
    }

    /**
     * The pool of each GPU for a container. One GPU is the smallest that will do, and breaks up no link group if it need not.
     * Several are linked, then alike, then on one NUMA node, as far as they can be; and of the largest kind, since the smallest
     * may be MIG instances, which cannot work together.
     */
    Optional<List<String>> pick(int count) {
        if (most() < count) {
            return Optional.empty();
        }
        if (count == 1) {
            return pools.stream()
                    .filter(pool -> pool.count() > 0)
                    .min(Comparator.comparingLong(GpuPool::memoryMb)
                            .thenComparingInt(this::freeInLinkGroup)
                            .thenComparingInt(GpuPool::count))
                    .map(pool -> List.of(pool.id()));
        }
        List<GpuPool> linked =
                pools.stream().filter(pool -> !pool.linkGroup().isEmpty()).toList();
        List<GpuPool> group = tightest(linked, GpuPool::linkGroup, count).orElse(pools);
        List<GpuPool> alike = tightest(group, pool -> List.of(pool.model(), pool.memoryMb()), count)
                .orElse(group);
        List<GpuPool> close = tightest(alike, GpuPool::id, count)
                .or(() -> tightest(alike, GpuPool::numaNodes, count))
                .orElse(alike);
        Comparator<GpuPool> largestFirst = Comparator.comparingLong(GpuPool::memoryMb)
                .thenComparingInt(GpuPool::count)
                .reversed();
        return Optional.of(ids(close.stream().sorted(largestFirst).toList()).subList(0, count));
    }

    private int freeInLinkGroup(GpuPool member) {
        return member.linkGroup().isEmpty()
                ? 0
                : sum(pools.stream()
                        .filter(pool -> pool.linkGroup().equals(member.linkGroup()))
                        .toList());
    }

    /** Of the groups that have enough, the one with the largest GPUs and then the fewest. */
    private static Optional<List<GpuPool>> tightest(List<GpuPool> pools, Function<GpuPool, ?> key, int count) {
        return groups(pools, key).stream()
                .filter(group -> sum(group) >= count)
                .min(Comparator.<List<GpuPool>>comparingLong(
                                group -> -group.get(0).memoryMb())
                        .thenComparingInt(FreeGpus::sum));
    }

    private static Collection<List<GpuPool>> groups(List<GpuPool> pools, Function<GpuPool, ?> key) {
        Map<Object, List<GpuPool>> groups =
                pools.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
        return groups.values();
    }

    private static int sum(List<GpuPool> pools) {
        return pools.stream().mapToInt(GpuPool::count).sum();
    }

    private static List<String> ids(List<GpuPool> pools) {
        return pools.stream()
                .flatMap(pool -> Collections.nCopies(pool.count(), pool.id()).stream())
                .toList();
    }
}
