package dev.bobbin.resourcemanager;

import dev.bobbin.daemon.store.Store;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** A store in memory, whose process can be made to die in the middle of a commit. */
public final class MortalStore implements Store {
    public static final String CRASH = "Killed";

    public final SortedMap<String, byte[]> entries = new TreeMap<>();
    public int changesUntilCrash = Integer.MAX_VALUE;

    @Override
    public SortedMap<String, byte[]> read(String prefix) {
        return new TreeMap<>(entries.subMap(prefix, prefix + Character.MAX_VALUE));
    }

    @Override
    public void commit(Map<String, Optional<byte[]>> changes) throws IOException {
        for (Map.Entry<String, Optional<byte[]>> change : changes.entrySet()) {
            step();
            entries.compute(change.getKey(), (same, old) -> change.getValue().orElse(null));
        }
    }

    /** Counts towards the crash. */
    public void step() throws IOException {
        if (changesUntilCrash-- <= 0) {
            throw new IOException(CRASH);
        }
    }

    @Override
    public String place() {
        return "memory";
    }

    @Override
    public void close() {}
}
