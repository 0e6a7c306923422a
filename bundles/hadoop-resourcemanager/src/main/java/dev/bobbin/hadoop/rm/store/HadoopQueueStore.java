package dev.bobbin.hadoop.rm.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.daemon.store.Store;
import dev.bobbin.resourcemanager.policy.StoredQueues;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/** One of the stores in which Hadoop keeps the Capacity Scheduler's configuration, when that can be changed over REST. */
sealed interface HadoopQueueStore {
    /** Empty if there is no store. */
    Optional<StoredQueues> read() throws IOException;

    /** Hadoop's log of past changes stays as it is. */
    void write(StoredQueues queues) throws IOException;

    /** The one with the properties. */
    Store store();

    private static long versionIn(Store store, String key) throws IOException {
        Optional<byte[]> text = store.get(key);
        return text.isEmpty()
                ? 1
                : new Decoding(store.place()).entry(key, () -> Long.parseLong(new String(text.get(), UTF_8)));
    }

    private static void putVersion(Store store, String key, StoredQueues queues) throws IOException {
        store.commit(Map.of(key, Optional.of(Long.toString(queues.version()).getBytes(UTF_8))));
    }

    /** {@code LeveldbConfigurationStore}: an entry for each property, and the version in a database of its own. */
    record InLevelDb(Store store, Store versions) implements HadoopQueueStore {
        /** The entries that are no properties. They sort last, in this order. */
        private static final List<String> OTHERS = List.of("log", "version");

        private static final String VERSION = "conf-version";

        static InLevelDb at(Path folder) {
            Comparator<String> order =
                    Comparator.<String>comparingInt(OTHERS::indexOf).thenComparing(Comparator.naturalOrder());
            return new InLevelDb(
                    new LevelDbStore(folder.resolve("yarn-conf-store"), "keyComparator", order),
                    new LevelDbStore(folder.resolve("conf-version-store")));
        }

        @Override
        public Optional<StoredQueues> read() throws IOException {
            Map<String, String> properties = new HashMap<>();
            store.read("").forEach((key, value) -> properties.put(key, new String(value, UTF_8)));
            OTHERS.forEach(properties::remove);
            return properties.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new StoredQueues(versionIn(versions, VERSION), properties));
        }

        @Override
        public void write(StoredQueues queues) throws IOException {
            Map<String, Optional<byte[]>> changes = new HashMap<>();
            store.read("").keySet().forEach(key -> changes.put(key, Optional.empty()));
            OTHERS.forEach(changes::remove);
            queues.properties().forEach((key, value) -> changes.put(key, Optional.of(value.getBytes(UTF_8))));
            putVersion(versions, VERSION, queues);
            store.commit(changes);
        }
    }

    /** {@code ZKConfigurationStore}: one znode with a map, serialised by Java. */
    record InZnodes(Store store) implements HadoopQueueStore {
        private static final String PROPERTIES = "CONF_STORE";
        private static final String VERSION = "CONF_VERSION";

        /** Whoever can write the znode must not get code of their choice run. */
        private static final ObjectInputFilter ONLY_A_MAP = ObjectInputFilter.Config.createFilter(
                "maxdepth=2;maxarray=1048576;java.util.HashMap;java.util.Map$Entry;java.lang.String;!*");

        @Override
        public Optional<StoredQueues> read() throws IOException {
            Optional<byte[]> serialised = store.get(PROPERTIES);
            if (serialised.isEmpty()) {
                return Optional.empty();
            }
            Map<String, String> properties =
                    new Decoding(store.place()).entry(PROPERTIES, () -> deserialise(serialised.get()));
            return Optional.of(new StoredQueues(versionIn(store, VERSION), properties));
        }

        private static Map<String, String> deserialise(byte[] bytes) throws IOException, ClassNotFoundException {
            try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
                in.setObjectInputFilter(ONLY_A_MAP);
                return ((Map<?, ?>) in.readObject())
                        .entrySet().stream()
                                .collect(Collectors.toMap(property -> (String) property.getKey(), property ->
                                        (String) property.getValue()));
            }
        }

        @Override
        public void write(StoredQueues queues) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(new HashMap<>(queues.properties()));
            }
            putVersion(store, VERSION, queues);
            store.commit(Map.of(PROPERTIES, Optional.of(bytes.toByteArray())));
        }
    }

    /** {@code FSSchedulerConfigurationStore}: a file for each change, named by its time. */
    record InFiles(Store store) implements HadoopQueueStore {
        private static final String FILE = "capacity-scheduler.xml";
        private static final String VERSION = "ConfigVersion";

        private Optional<Map.Entry<String, byte[]>> latest() throws IOException {
            return store.read(FILE).entrySet().stream()
                    .filter(file -> !file.getKey().endsWith(FileTree.DRAFT))
                    .max(Map.Entry.comparingByKey());
        }

        @Override
        public Optional<StoredQueues> read() throws IOException {
            Optional<Map.Entry<String, byte[]>> file = latest();
            if (file.isEmpty()) {
                return Optional.empty();
            }
            Decoding decoding = new Decoding(store.place());
            Optional<byte[]> version = store.get(VERSION);
            return Optional.of(new StoredQueues(
                    decoding.entry(
                            VERSION,
                            () -> version.map(bytes -> ByteBuffer.wrap(bytes).getLong())
                                    .orElse(1L)),
                    decoding.entry(file.get().getKey(), () -> parse(file.get().getValue()))));
        }

        private static Map<String, String> parse(byte[] xml) {
            Configuration parsed = new Configuration(false);
            parsed.addResource(new ByteArrayInputStream(xml), FILE, true);
            Map<String, String> properties = new HashMap<>();
            parsed.forEach(property -> properties.put(property.getKey(), property.getValue()));
            return properties;
        }

        @Override
        public void write(StoredQueues queues) throws IOException {
            Configuration properties = new Configuration(false);
            queues.properties().forEach(properties::set);
            ByteArrayOutputStream xml = new ByteArrayOutputStream();
            properties.writeXml(xml);
            String name = FILE + "." + System.currentTimeMillis();
            // The last name is in force, whatever the clock said when it was written.
            String last = latest().map(Map.Entry::getKey)
                    .filter(other -> other.compareTo(name) > 0)
                    .orElse(name);
            store.commit(Map.of(
                    VERSION,
                    Optional.of(ByteBuffer.allocate(Long.BYTES)
                            .putLong(queues.version())
                            .array())));
            store.commit(Map.of(last, Optional.of(xml.toByteArray())));
        }
    }
}
