package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.data.ACL;

/**
 * The znodes of format 2, which lie beneath {@code sealed}. Each is sealed for its path, and an entry's name is a keyed hash of its key.
 * Entries are spread over buckets, so that no list of children outgrows ZooKeeper's limit of 1 MB a message. For the same reason, a large
 * value lies in {@code parts}, under names that are never used again.
 *
 * @param acls for the znodes that are made
 */
record SealedLayout(Znodes znodes, StoreKey key, List<ACL> acls) {
    static final int PART_BYTES = 256 << 10;
    private static final int BUCKETS = 64;

    /**
     * Vouches for all entries at once, and changes in each transaction with them. So none can be removed, or put back as it once was.
     *
     * @param writtenAt in epoch milliseconds, and later than that of every earlier head
     * @param digest the exclusive or of the entries' fingerprints
     */
    record Head(long writtenAt, BigInteger digest) {
        static Head after(long earlier, BigInteger digest) {
            return new Head(Math.max(earlier + 1, Instant.now().toEpochMilli()), digest);
        }
    }

    /** A value is in its entry, or else in the parts at some paths. */
    static final class Entry {
        final String key;
        final List<String> parts;
        private final byte[] inline;

        Entry(String key, List<String> parts, byte[] inline) {
            this.key = key;
            this.parts = parts;
            this.inline = inline;
        }
    }

    String root() {
        return znodes.settings().storePath() + "/sealed";
    }

    String headPath() {
        return root() + "/head";
    }

    String partsPath() {
        return root() + "/parts";
    }

    List<String> buckets() {
        return IntStream.range(0, BUCKETS).mapToObj(this::bucket).toList();
    }

    /** The znodes of all entries, by path. */
    Map<String, byte[]> sealedEntries() throws IOException {
        List<String> paths = new ArrayList<>();
        for (String bucket : buckets()) {
            paths.addAll(znodes.descendants(bucket, 1));
        }
        return znodes.data(paths);
    }

    private String bucket(int number) {
        return root() + "/bucket" + number;
    }

    String pathOf(String entryKey) {
        byte[] name = key.hash("name", entryKey.getBytes(UTF_8));
        return bucket(Math.floorMod(name[0], BUCKETS)) + "/" + HexFormat.of().formatHex(name, 0, 16);
    }

    Op create(String path, byte[] data) {
        return Op.create(path, data, acls, CreateMode.PERSISTENT);
    }

    /** Makes the znodes of an empty store that is newer than a time. */
    List<Op> skeleton(long after) {
        List<Op> all = new ArrayList<>();
        Stream.concat(Stream.of(root(), partsPath()), buckets().stream())
                .forEach(path -> all.add(create(path, new byte[0])));
        all.add(create(headPath(), seal(Head.after(after, BigInteger.ZERO))));
        return all;
    }

    byte[] seal(Head head) {
        byte[] digest = head.digest().toByteArray();
        return key.seal(
                headPath(),
                ByteBuffer.allocate(Long.BYTES + digest.length)
                        .putLong(head.writtenAt())
                        .put(digest)
                        .array());
    }

    /** Empty if the key does not open it. */
    Optional<Head> head() throws IOException {
        return key.open(headPath(), content(headPath()))
                .map(plain -> new Head(
                        ByteBuffer.wrap(plain).getLong(),
                        new BigInteger(Arrays.copyOfRange(plain, Long.BYTES, plain.length))));
    }

    BigInteger fingerprint(byte[] sealedEntry) {
        return new BigInteger(1, key.hash("fingerprint", sealedEntry));
    }

    byte[] seal(Entry entry) throws IOException {
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(plain);
        out.writeUTF(entry.key);
        out.writeInt(entry.parts.size());
        for (String part : entry.parts) {
            out.writeUTF(part);
        }
        out.write(entry.inline);
        return key.seal(pathOf(entry.key), plain.toByteArray());
    }

    Entry entry(String path, byte[] sealed) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(open(path, sealed)));
        String entryKey = in.readUTF();
        List<String> parts = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            parts.add(in.readUTF());
        }
        return new Entry(entryKey, parts, in.readAllBytes());
    }

    byte[] value(Entry entry) throws IOException {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        whole.writeBytes(entry.inline);
        for (String part : entry.parts) {
            whole.writeBytes(open(part, content(part)));
        }
        return whole.toByteArray();
    }

    /** A value that some holder of the key has stored. Only a claim can tell that it is the latest. */
    Optional<byte[]> peek(String entryKey) throws IOException {
        String path = pathOf(entryKey);
        Optional<byte[]> sealed = znodes.data(path);
        return sealed.isEmpty() ? sealed : Optional.of(value(entry(path, sealed.get())));
    }

    private byte[] content(String path) throws IOException {
        return znodes.data(path).orElseThrow(() -> altered(path + " is missing"));
    }

    private byte[] open(String path, byte[] sealed) throws IOException {
        return key.open(path, sealed).orElseThrow(() -> altered(path + " was not written by a ResourceManager"));
    }

    IOException altered(String sign) {
        return new IOException("The store " + znodes.settings() + " is damaged or has been tampered with: " + sign
                + ". It has been left as it is. Restore ZooKeeper's data from a copy, or begin an empty store under another"
                + " yarn.resourcemanager.zk-state-store.parent-path.");
    }
}
