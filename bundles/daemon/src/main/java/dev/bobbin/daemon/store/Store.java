package dev.bobbin.daemon.store;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Durable bytes by key, with one writer. Thread-safe. Every {@link IOException} is worded for the operator. */
public interface Store extends StoreView, AutoCloseable {
    /** The version of all that a store holds: its layout, its keys and their values. */
    int FORMAT = 4;

    /** Keeps nothing. */
    Store NONE = new Store() {
        @Override
        public SortedMap<String, byte[]> read(String prefix) {
            return new TreeMap<>();
        }

        @Override
        public void commit(Map<String, Optional<byte[]>> changes) {}

        @Override
        public String place() {
            return "nowhere";
        }

        @Override
        public void close() {}
    };

    /** The entries whose keys start with a prefix. */
    SortedMap<String, byte[]> read(String prefix) throws IOException;

    @Override
    default Optional<byte[]> get(String key) throws IOException {
        return Optional.ofNullable(read(key).get(key));
    }

    /**
     * Returns once the changes are durable. A crash or a failure may leave the first few made, in the map's order.
     *
     * @param changes in which an empty value removes its key
     */
    void commit(Map<String, Optional<byte[]>> changes) throws IOException;

    /** Where it is, for messages. */
    String place();

    /** Why it should be given no new work, although it may still take changes to what it has. */
    default Optional<String> shortage() {
        return Optional.empty();
    }

    /** Whether no other writer can have taken over by now. It answers at once. */
    default boolean isHeld() {
        return true;
    }

    @Override
    void close();

    /** The refusal of a store that cannot be understood. */
    static IOException damaged(String place, String cause) {
        return new IOException(
                "The store " + place + " is damaged: " + cause
                        + ". It has been left as it is. Restore it from a copy, or move it away to start without what it holds.");
    }

    /** Refuses a store of any format that this version does not know. */
    static void requireFormat(String place, int format) throws IOException {
        if (format > FORMAT) {
            throw new IOException("The store " + place + " has format " + format
                    + ", from a later version of Bobbin; this one reads up to " + FORMAT
                    + ". It has been left as it is. Start the later version.");
        }
        if (format < 1) {
            throw damaged(place, "it has no format version");
        }
    }
}
