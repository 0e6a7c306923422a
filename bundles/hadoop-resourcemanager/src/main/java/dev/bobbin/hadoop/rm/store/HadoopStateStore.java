package dev.bobbin.hadoop.rm.store;

import dev.bobbin.daemon.store.Store;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.VersionProto;

/** Hadoop's store of applications and keys, as entries under their {@linkplain StateLayout common names}. */
record HadoopStateStore(Store store, StateLayout layout) {
    private static final int MAJOR_VERSION = 1;

    /** Stands in the store while it is written. Hadoop takes it for a version that it does not know, and does not start. */
    private static final byte[] UNFINISHED = version(Integer.MAX_VALUE, 0);

    private static byte[] version(int major, int minor) {
        return VersionProto.newBuilder()
                .setMajorVersion(major)
                .setMinorVersion(minor)
                .build()
                .toByteArray();
    }

    /** Empty if there is no store. */
    SortedMap<String, byte[]> read() throws IOException {
        Decoding decoding = new Decoding(store.place());
        SortedMap<String, byte[]> stored = store.read("");
        SortedMap<String, byte[]> entries = decoding.entry(StateLayout.SEQUENCE, () -> layout.toCommon(stored));
        byte[] version = entries.get(StateLayout.VERSION);
        if (version == null && entries.keySet().stream().noneMatch(HadoopStateStore::isState)) {
            return new TreeMap<>();
        }
        if (Arrays.equals(version, UNFINISHED)) {
            throw decoding.fault("'bobbin store export' was cut short while writing it. Run that again");
        }
        long major = version == null
                ? MAJOR_VERSION
                : decoding.entry(
                        StateLayout.VERSION, () -> ProtoFields.parse(version).requiredNumber(1));
        if (major != MAJOR_VERSION) {
            throw decoding.fault("it has version " + major + ", and only version " + MAJOR_VERSION + " is known");
        }
        return entries;
    }

    /** The others are the version, the reservations and the web proxy's certificate authority, which all stay as they are. */
    private static boolean isState(String name) {
        return Stream.of(StateLayout.EPOCH, StateLayout.MASTER_KEYS, StateLayout.APPLICATIONS, StateLayout.DELEGATION)
                .anyMatch(name::startsWith);
    }

    Optional<String> stamp() throws IOException {
        SortedMap<String, byte[]> stored = new TreeMap<>();
        for (String name : layout.namesInStamp()) {
            store.get(name).ifPresent(value -> stored.put(name, value));
        }
        SortedMap<String, byte[]> entries = layout.toCommon(stored);
        return entries.isEmpty() || Arrays.equals(entries.get(StateLayout.VERSION), UNFINISHED)
                ? Optional.empty()
                : Optional.of(stampOf(entries));
    }

    /** Each start raises the epoch. The key tells a store from one that was formatted and has come to the same epoch. */
    static String stampOf(Map<String, byte[]> entries) {
        MessageDigest digest = DigestUtils.getSha256Digest();
        Stream.of(StateLayout.EPOCH, StateLayout.MASTER_KEYS)
                .forEach(name -> digest.update(entries.getOrDefault(name, new byte[0])));
        return HexFormat.of().formatHex(digest.digest());
    }

    /** Replaces the state, and leaves the store unfinished. Nothing changes unless all the entries fit. */
    void write(Map<String, byte[]> entries) throws IOException {
        NavigableMap<String, byte[]> wanted = new TreeMap<>();
        for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
            Map.Entry<String, byte[]> stored = layout.toStored(entry.getKey(), entry.getValue());
            wanted.put(stored.getKey(), stored.getValue());
        }
        NavigableMap<String, byte[]> present = new TreeMap<>(store.read(""));
        Map<String, Optional<byte[]>> changes = new LinkedHashMap<>();
        if (!Arrays.equals(present.get(StateLayout.VERSION), UNFINISHED)) {
            changes.put(StateLayout.VERSION, Optional.of(UNFINISHED));
        }
        // Children go before their parents, and come after them.
        for (String name : present.descendingKeySet()) {
            boolean isNeeded = wanted.containsKey(name)
                    || !wanted.subMap(name + "/", name + "/" + Character.MAX_VALUE)
                            .isEmpty();
            if (isReplaced(name) && !isNeeded) {
                changes.put(name, Optional.empty());
            }
        }
        wanted.forEach((name, value) -> {
            if (!Arrays.equals(present.get(name), value)) {
                changes.put(name, Optional.of(value));
            }
        });
        store.commit(changes);
    }

    /** Under high availability, Hadoop lets nobody else remove a child of the store's root. */
    private static boolean isReplaced(String name) {
        return name.contains("/") ? isState(name) : name.endsWith(StateLayout.InFiles.UPDATE);
    }

    /** Lets Hadoop start on it. */
    void finish() throws IOException {
        store.commit(Map.of(StateLayout.VERSION, Optional.of(version(MAJOR_VERSION, layout.minorVersion()))));
    }
}
