package dev.bobbin.resourcemanager.client;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Fetches long lists from the scheduling thread a few entries at a time, so that they neither stall it nor fill the heap. */
public record Slices(ClusterLoop loop) {
    private static final int SIZE = 128;

    /** Looks up each key as the stream is read, and leaves out those that have gone. */
    public <K, T> Stream<T> fetch(Stream<K> keys, BiFunction<Cluster, K, Optional<T>> lookup) {
        Iterator<K> rest = keys.iterator();
        return Stream.generate(() -> next(rest))
                .takeWhile(slice -> !slice.isEmpty())
                .map(slice -> loop.call(cluster -> slice.stream()
                        .flatMap(key -> lookup.apply(cluster, key).stream())
                        .toList()))
                .flatMap(List::stream);
    }

    private static <K> List<K> next(Iterator<K> keys) {
        List<K> slice = new ArrayList<>();
        while (slice.size() < SIZE && keys.hasNext()) {
            slice.add(keys.next());
        }
        return slice;
    }
}
