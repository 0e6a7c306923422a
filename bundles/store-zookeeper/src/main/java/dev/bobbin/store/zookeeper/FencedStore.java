package dev.bobbin.store.zookeeper;

import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.store.zookeeper.SealedLayout.Entry;
import dev.bobbin.store.zookeeper.SealedLayout.Head;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.jspecify.annotations.Nullable;

/** A claimed store. It hands out only what its {@link Head} vouches for. */
final class FencedStore implements LeaderElection.Claim {
    private static final Duration PAUSE = Duration.ofMillis(200);

    /** What an operation adds to a transaction, beside its data. */
    private static final int OVERHEAD = 512;

    private final SealedLayout layout;
    private final Znodes znodes;
    private final Fence fence;
    private final StoreTrust trust;
    private final LongConsumer onWrite;

    /** Null until read, and when a transaction's outcome is unknown. */
    private @Nullable Index index;

    private volatile @Nullable WatchServer watch;

    private record Known(BigInteger fingerprint, List<String> parts) {}

    /** The entries that exist, by key. */
    private static final class Index {
        final SortedMap<String, Known> entries = new TreeMap<>();
        /** Those that were fetched to verify the store, until they are read or written. That spares a takeover a second fetch. */
        final Map<String, Entry> unread = new HashMap<>();

        BigInteger digest = BigInteger.ZERO;
        long writtenAt;

        /** Returns what it replaces. */
        Optional<Known> set(String key, Optional<Known> next) {
            unread.remove(key);
            Optional<Known> former =
                    Optional.ofNullable(next.isPresent() ? entries.put(key, next.get()) : entries.remove(key));
            former.ifPresent(known -> digest = digest.xor(known.fingerprint()));
            next.ifPresent(known -> digest = digest.xor(known.fingerprint()));
            return former;
        }
    }

    /** @param onWrite hears the time of each head that is found or written */
    FencedStore(SealedLayout layout, Fence fence, StoreTrust trust, LongConsumer onWrite) {
        this.onWrite = onWrite;
        this.layout = layout;
        this.fence = fence;
        this.trust = trust;
        znodes = layout.znodes();
    }

    /** Finds and verifies what exists, and discards the parts that an interrupted write has left without an entry. */
    private Index index() throws IOException {
        if (index != null) {
            return index;
        }
        // A write goes through ZooKeeper's leader, so what is read after it is not stale.
        fence.transact(List.of());
        Head head = trust.headOf(layout);
        Index found = new Index();
        Set<String> orphans = new HashSet<>(znodes.descendants(layout.partsPath(), 1));
        for (Map.Entry<String, byte[]> znode : layout.sealedEntries().entrySet()) {
            Entry entry = layout.entry(znode.getKey(), znode.getValue());
            found.set(entry.key, Optional.of(new Known(layout.fingerprint(znode.getValue()), entry.parts)));
            found.unread.put(entry.key, entry);
            entry.parts.forEach(orphans::remove);
        }
        if (!found.digest.equals(head.digest())) {
            // Unless another has claimed it meanwhile.
            fence.transact(List.of());
            throw layout.altered("an entry has been removed, or an earlier one put back");
        }
        fence.delete(List.copyOf(orphans));
        found.writtenAt = head.writtenAt();
        onWrite.accept(head.writtenAt());
        index = found;
        return found;
    }

    @Override
    public synchronized SortedMap<String, byte[]> read(String prefix) throws IOException {
        Map<String, Known> wanted = new HashMap<>();
        SortedMap<String, byte[]> values = new TreeMap<>();
        Index present = index();
        for (Map.Entry<String, Known> known :
                present.entries.subMap(prefix, prefix + Character.MAX_VALUE).entrySet()) {
            Entry fetched = present.unread.remove(known.getKey());
            if (fetched == null) {
                wanted.put(layout.pathOf(known.getKey()), known.getValue());
            } else {
                values.put(fetched.key, layout.value(fetched));
            }
        }
        Map<String, byte[]> found = znodes.data(wanted.keySet());
        for (Map.Entry<String, Known> expected : wanted.entrySet()) {
            byte[] sealed = found.getOrDefault(expected.getKey(), new byte[0]);
            if (!layout.fingerprint(sealed).equals(expected.getValue().fingerprint())) {
                fence.transact(List.of());
                throw layout.altered(expected.getKey() + " has changed");
            }
            Entry entry = layout.entry(expected.getKey(), sealed);
            values.put(entry.key, layout.value(entry));
        }
        return values;
    }

    /** A broken connection is waited out for as long as the claim is held. */
    @Override
    public synchronized void commit(Map<String, Optional<byte[]>> changes) throws IOException {
        while (true) {
            try {
                Transactions transactions = new Transactions(index());
                for (Map.Entry<String, Optional<byte[]>> change : changes.entrySet()) {
                    transactions.write(change.getKey(), change.getValue());
                }
                transactions.send();
                return;
            } catch (IOException e) {
                index = null;
                if (!isHeld() || !(e.getCause() instanceof KeeperException.ConnectionLossException)) {
                    throw e;
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }

    /** Sends changes in order, in as few transactions as ZooKeeper's limit allows. Each ends with the head for those so far. */
    private final class Transactions {
        private final Index present;
        private final List<Op> operations = new ArrayList<>();
        private int bytes;

        Transactions(Index present) {
            this.present = present;
        }

        void write(String key, Optional<byte[]> value) throws IOException {
            String path = layout.pathOf(key);
            Optional<Known> former;
            if (value.isPresent()) {
                Entry entry = value.get().length > SealedLayout.PART_BYTES
                        ? new Entry(key, split(value.get()), new byte[0])
                        : new Entry(key, List.of(), value.get());
                byte[] sealed = layout.seal(entry);
                former = present.set(key, Optional.of(new Known(layout.fingerprint(sealed), entry.parts)));
                add(former.isPresent() ? Op.setData(path, sealed, -1) : layout.create(path, sealed), sealed.length);
            } else {
                former = present.set(key, Optional.empty());
                if (former.isPresent()) {
                    add(Op.delete(path, -1), 0);
                }
            }
            for (String part : former.map(Known::parts).orElse(List.of())) {
                add(Op.delete(part, -1), 0);
            }
        }

        private List<String> split(byte[] value) throws IOException {
            List<String> parts = new ArrayList<>();
            for (int from = 0; from < value.length; from += SealedLayout.PART_BYTES) {
                String path = layout.partsPath() + "/" + UUID.randomUUID();
                int to = Math.min(value.length, from + SealedLayout.PART_BYTES);
                byte[] sealed = layout.key().seal(path, Arrays.copyOfRange(value, from, to));
                add(layout.create(path, sealed), sealed.length);
                parts.add(path);
            }
            return parts;
        }

        private void add(Op operation, int size) throws IOException {
            operations.add(operation);
            bytes += size + OVERHEAD;
            if (bytes > 2 * SealedLayout.PART_BYTES) {
                send();
            }
        }

        void send() throws IOException {
            Head head = Head.after(present.writtenAt, present.digest);
            operations.add(Op.setData(layout.headPath(), layout.seal(head), -1));
            fence.transact(operations);
            present.writtenAt = head.writtenAt();
            onWrite.accept(head.writtenAt());
            operations.clear();
            bytes = 0;
        }
    }

    @Override
    public String place() {
        return znodes.settings().toString();
    }

    @Override
    public boolean isHeld() {
        WatchServer watchers = watch;
        return (watchers == null || watchers.isUndisputed()) && fence.isHeld();
    }

    @Override
    public Closeable admitWatchers(InetSocketAddress address, String host) throws IOException {
        Optional<String> latchPath = fence.latchPath();
        if (latchPath.isEmpty()) {
            return () -> {};
        }
        WatchServer server = new WatchServer(znodes, layout.key(), fence, address, host, latchPath.get());
        watch = server;
        try {
            server.start();
            return server::close;
        } catch (IOException e) {
            server.close();
            throw e;
        }
    }

    @Override
    public boolean isLost() {
        return fence.isLost();
    }

    @Override
    public void close() {
        fence.close();
    }
}
