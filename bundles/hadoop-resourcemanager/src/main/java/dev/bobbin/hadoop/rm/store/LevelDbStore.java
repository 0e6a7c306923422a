package dev.bobbin.hadoop.rm.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.config.Folders;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.hadoop.wire.Causes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.fusesource.leveldbjni.JniDBFactory;
import org.iq80.leveldb.DB;
import org.iq80.leveldb.DBComparator;
import org.iq80.leveldb.DBIterator;
import org.iq80.leveldb.Options;
import org.iq80.leveldb.ReadOptions;
import org.iq80.leveldb.WriteBatch;
import org.iq80.leveldb.WriteOptions;
import org.jspecify.annotations.Nullable;

/** A LevelDB database with text for keys. Even opening one changes its files, so it is read from a copy. Not thread-safe. */
final class LevelDbStore implements Store {
    private final Path folder;
    private final Optional<DBComparator> order;
    private @Nullable SortedMap<String, byte[]> entries;

    LevelDbStore(Path folder) {
        this.folder = folder;
        order = Optional.empty();
    }

    /** For a database that was made with another order of keys than that of their bytes, and knows it by a name. */
    LevelDbStore(Path folder, String orderName, Comparator<String> order) {
        this.folder = folder;
        this.order = Optional.of(new NamedOrder(orderName, order));
    }

    private record NamedOrder(String name, Comparator<String> keys) implements DBComparator {
        @Override
        public int compare(byte[] one, byte[] other) {
            return keys.compare(new String(one, UTF_8), new String(other, UTF_8));
        }

        @Override
        public byte[] findShortestSeparator(byte[] start, byte[] limit) {
            return start;
        }

        @Override
        public byte[] findShortSuccessor(byte[] key) {
            return key;
        }
    }

    @Override
    public SortedMap<String, byte[]> read(String prefix) throws IOException {
        if (entries == null) {
            entries = readCopy();
        }
        return new TreeMap<>(entries.subMap(prefix, prefix + Character.MAX_VALUE));
    }

    private SortedMap<String, byte[]> readCopy() throws IOException {
        List<Path> files = files();
        if (files.isEmpty()) {
            return new TreeMap<>();
        }
        Path copy = Files.createTempDirectory("bobbin-leveldb");
        try {
            for (Path file : files) {
                Files.copy(file, copy.resolve(file.getFileName()));
            }
            return readAll(copy);
        } finally {
            Folders.delete(copy);
        }
    }

    /** Without its lock and its diary, which are there before the database is. */
    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> Files.isRegularFile(file)
                            && !file.getFileName().toString().matches("LOCK|LOG(\\.old)?"))
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    private SortedMap<String, byte[]> readAll(Path copy) throws IOException {
        SortedMap<String, byte[]> all = new TreeMap<>();
        try (DB database = open(copy, false);
                DBIterator cursor = database.iterator(new ReadOptions().verifyChecksums(true))) {
            // Unlike seekToFirst, this tells of a damaged first block.
            cursor.seek(new byte[1]);
            cursor.forEachRemaining(entry -> all.put(new String(entry.getKey(), UTF_8), entry.getValue()));
        } catch (IOException | RuntimeException e) {
            throw new Decoding(place())
                    .fault("LevelDB says: " + Causes.rootCause(e).replace(copy.toString(), place()));
        }
        return all;
    }

    private DB open(Path directory, boolean creates) throws IOException {
        // Otherwise LevelDB drops what is damaged, and goes on.
        Options options = new Options().paranoidChecks(true).createIfMissing(creates);
        order.ifPresent(options::comparator);
        try {
            return JniDBFactory.factory.open(directory.toFile(), options);
        } catch (LinkageError e) {
            throw new IOException(
                    "its library, which is for x86-64, cannot be loaded from " + System.getProperty("java.io.tmpdir"));
        }
    }

    /** In one step. It fails while Hadoop has the database open. */
    @Override
    public void commit(Map<String, Optional<byte[]>> changes) throws IOException {
        entries = null;
        Files.createDirectories(folder.resolve("..").normalize());
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        try (DB database = open(folder, true);
                WriteBatch batch = database.createWriteBatch()) {
            changes.forEach((key, value) -> value.ifPresentOrElse(
                    bytes -> batch.put(key.getBytes(UTF_8), bytes), () -> batch.delete(key.getBytes(UTF_8))));
            database.write(batch, new WriteOptions().sync(true));
        }
    }

    @Override
    public String place() {
        return folder.toString();
    }

    @Override
    public void close() {}
}
