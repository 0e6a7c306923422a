package dev.bobbin.resourcemanager.client;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Fetches long lists from the scheduling thread a slice at a time, so that they neither stall it nor fill the heap. Each turn
 * waits behind other work, so a slice takes as many entries as its time allows.
 */
public record Slices(ClusterLoop loop) {
    private static final int MOST_ENTRIES = 1024;
    private static final long LONGEST_NANOS = Duration.ofMillis(2).toNanos();

    /** Looks up each key as the stream is read, and leaves out those that have gone. */
    public <K, T> Stream<T> fetch(Stream<K> keys, BiFunction<Cluster, K, Optional<T>> lookup) {
        Iterator<K> rest = keys.iterator();
        List<K> due = new ArrayList<>();
        return Stream.generate(() -> fill(due, rest))
                .takeWhile(slice -> !slice.isEmpty())
                .flatMap(slice -> {
                    List<Optional<T>> found = loop.call(cluster -> lookUpSome(slice, cluster, lookup));
                    due.subList(0, found.size()).clear();
                    return found.stream().flatMap(Optional::stream);
                });
    }

    private static <K> List<K> fill(List<K> due, Iterator<K> rest) {
        while (due.size() < MOST_ENTRIES && rest.hasNext()) {
            due.add(rest.next());
        }
        return List.copyOf(due);
    }

    /** The answers for the first keys, and for one at least. */
    private static <K, T> List<Optional<T>> lookUpSome(
            List<K> keys, Cluster cluster, BiFunction<Cluster, K, Optional<T>> lookup) {
        List<Optional<T>> found = new ArrayList<>();
        long start = System.nanoTime();
        do {
            found.add(lookup.apply(cluster, keys.get(found.size())));
        } while (found.size() < keys.size() && System.nanoTime() - start < LONGEST_NANOS);
        return found;
    }
}
