package dev.bobbin.resourcemanager;

import dev.bobbin.daemon.store.Store;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** A store that a test can look into, and fill up. */
public final class MemoryStore implements Store {
    public final SortedMap<String, byte[]> entries = new ConcurrentSkipListMap<>();
    public volatile boolean isFull;

    @Override
    public SortedMap<String, byte[]> read(String prefix) {
        return entries.subMap(prefix, prefix + Character.MAX_VALUE);
    }

    @Override
    public void commit(Map<String, Optional<byte[]>> changes) throws IOException {
        if (isFull) {
            throw new IOException("Its disk is full.");
        }
        changes.forEach((key, value) -> entries.compute(key, (same, old) -> value.orElse(null)));
    }

    @Override
    public String place() {
        return "memory";
    }

    @Override
    public void close() {}
}
