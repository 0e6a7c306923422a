package dev.bobbin.daemon.store;

import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** A store's entries in memory, on which a decision can be tried. Commits change the copy alone. */
public final class StoreCopy implements Store {
    private final String place;
    private final SortedMap<String, byte[]> entries;

    /** @param place that of the original */
    public StoreCopy(String place, Map<String, byte[]> entries) {
        this.place = place;
        this.entries = new TreeMap<>(entries);
    }

    @Override
    public synchronized SortedMap<String, byte[]> read(String prefix) {
        return new TreeMap<>(entries.subMap(prefix, prefix + Character.MAX_VALUE));
    }

    @Override
    public synchronized void commit(Map<String, Optional<byte[]>> changes) {
        changes.forEach((key, value) -> entries.compute(key, (same, former) -> value.orElse(null)));
    }

    @Override
    public String place() {
        return place;
    }

    @Override
    public void close() {}
}
