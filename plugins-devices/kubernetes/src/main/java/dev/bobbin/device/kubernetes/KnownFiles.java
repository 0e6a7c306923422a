package dev.bobbin.device.kubernetes;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The device files of each of one resource's devices. They are stored, so that after a restart the devices are closed before their
 * plugin is back, and it is not asked to allocate one that a container is using. Thread-safe.
 */
final class KnownFiles {
    private static final String SUFFIX = ".devices";

    private final Path store;
    private final Map<String, List<Path>> byId = new ConcurrentSkipListMap<>();

    /** The resources of which that folder knows. */
    static List<String> resourcesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(SUFFIX))
                    .map(name ->
                            name.substring(0, name.length() - SUFFIX.length()).replace('=', '/'))
                    .toList();
        }
    }

    KnownFiles(Path folder, String resource) throws IOException {
        store = folder.resolve(resource.replace('/', '=') + SUFFIX);
        if (Files.exists(store)) {
            Properties stored = new Properties();
            stored.load(new StringReader(Files.readString(store)));
            stored.stringPropertyNames()
                    .forEach(id -> byId.put(
                            id, stored.getProperty(id).lines().map(Path::of).toList()));
        }
    }

    Map<String, List<Path>> all() {
        return new TreeMap<>(byId);
    }

    boolean has(String id) {
        return byId.containsKey(id);
    }

    void put(String id, List<Path> files) {
        byId.put(id, files);
    }

    /** Forgets what a plugin that has started again may well answer otherwise: no file at all, or one that is gone. */
    void forgetDoubtful() {
        byId.values().removeIf(files -> files.isEmpty() || !files.stream().allMatch(Files::exists));
    }

    synchronized void save() throws IOException {
        Properties stored = new Properties();
        byId.forEach((id, files) ->
                stored.setProperty(id, files.stream().map(Path::toString).collect(Collectors.joining("\n"))));
        StringWriter text = new StringWriter();
        stored.store(text, null);
        Path draft = Files.createTempFile(store.getParent(), "draft", "");
        Files.move(Files.writeString(draft, text.toString()), store, StandardCopyOption.ATOMIC_MOVE);
    }
}
