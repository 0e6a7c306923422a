package dev.bobbin.hadoop.rm.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.queue.User;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.resourcemanager.port.HadoopStores;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Stores that Hadoop 3.5.0's ResourceManager wrote under Kerberos, unpacked in a folder. {@code StockStoreFixtures} in {@code itests} makes them. */
final class StoreFixture {
    private static final Map<String, String> STATE_STORES =
            Map.of("fs", "FileSystem", "leveldb", "Leveldb", "zk", "ZK");

    final Path data;
    final Configuration configuration;
    final NavigableMap<String, byte[]> znodes = new TreeMap<>();
    final StockStores stores = new StockStores((settings, directory, root) -> new Tree(root + "/"));
    int znodesUntilCrash = Integer.MAX_VALUE;

    /** @param kind {@code fs}, {@code leveldb} or {@code zk} */
    StoreFixture(Path folder, String kind, Map<String, String> more) throws IOException {
        data = Files.createDirectories(folder.resolve("data"));
        Map<String, String> settings = new HashMap<>(Map.of(
                "hadoop.tmp.dir",
                data.toString(),
                "yarn.resourcemanager.recovery.enabled",
                "true",
                "yarn.resourcemanager.store.class",
                "org.apache.hadoop.yarn.server.resourcemanager.recovery." + STATE_STORES.get(kind) + "RMStateStore",
                "yarn.scheduler.configuration.store.class",
                kind,
                "yarn.node-labels.enabled",
                "true",
                "yarn.node-labels.fs-store.root-dir",
                data + "/node-labels",
                "yarn.node-attribute.fs-store.root-dir",
                data + "/node-attributes"));
        settings.putAll(more);
        SiteFiles.write(folder.resolve("yarn-site.xml"), settings);
        configuration = Configuration.load(folder);
    }

    static StoreFixture unpacked(Path folder, String kind) throws IOException {
        StoreFixture fixture = new StoreFixture(folder, kind, Map.of());
        try (ZipInputStream zip =
                new ZipInputStream(StoreFixture.class.getResourceAsStream("/stock-stores/" + kind + ".zip"))) {
            for (ZipEntry member = zip.getNextEntry(); member != null; member = zip.getNextEntry()) {
                if (member.getName().startsWith("znodes/")) {
                    fixture.znodes.put(
                            URLDecoder.decode(member.getName().replace("znodes/", ""), UTF_8), zip.readAllBytes());
                } else {
                    Path file = fixture.data.resolve(member.getName());
                    Files.createDirectories(file.getParent());
                    Files.copy(zip, file);
                }
            }
        }
        return fixture;
    }

    HadoopStores.Content read() throws IOException {
        return stores.read(configuration, User::named, note -> {});
    }

    void write(HadoopStores.Content content) throws IOException {
        stores.write(configuration, content, note -> {});
        stores.release(configuration);
    }

    /** Every file and znode. */
    SortedMap<String, byte[]> snapshot() throws IOException {
        SortedMap<String, byte[]> all = new TreeMap<>(znodes);
        try (Stream<Path> files = Files.walk(data)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.put(data.relativize(file).toString(), Files.readAllBytes(file));
            }
        }
        return all;
    }

    void put(String name, byte[] content) throws IOException {
        if (name.startsWith("/")) {
            znodes.put(name, content);
        } else {
            Files.write(data.resolve(name), content);
        }
    }

    /** Holds to ZooKeeper's rule that a znode goes after its children. */
    private final class Tree implements Store {
        private final String root;

        Tree(String root) {
            this.root = root;
        }

        @Override
        public SortedMap<String, byte[]> read(String prefix) {
            SortedMap<String, byte[]> entries = new TreeMap<>();
            znodes.subMap(root + prefix, root + prefix + Character.MAX_VALUE)
                    .forEach((path, value) -> entries.put(path.substring(root.length()), value));
            return entries;
        }

        @Override
        public void commit(Map<String, Optional<byte[]>> changes) throws IOException {
            for (Map.Entry<String, Optional<byte[]>> change : changes.entrySet()) {
                if (znodesUntilCrash-- <= 0) {
                    throw new IOException("Killed");
                }
                assertThat(change.getValue().isPresent()
                                || read(change.getKey() + "/").isEmpty())
                        .isTrue();
                znodes.compute(
                        root + change.getKey(), (same, old) -> change.getValue().orElse(null));
            }
        }

        @Override
        public String place() {
            return root;
        }

        @Override
        public void close() {}
    }
}
