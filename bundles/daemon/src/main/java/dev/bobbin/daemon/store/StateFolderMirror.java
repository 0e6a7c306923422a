package dev.bobbin.daemon.store;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.config.AtomicFiles;
import dev.bobbin.daemon.Sha256;
import dev.bobbin.daemon.state.FileStamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies between a store and those files of a state directory that every ResourceManager must have alike. A file's content is
 * stored under its digest, and a manifest of names and digests makes each change in one step. Thread-safe.
 */
public final class StateFolderMirror {
    private static final Logger LOG = LoggerFactory.getLogger(StateFolderMirror.class);

    /** Has the files that a directory had when it was first made like the store. */
    private static final String FORMER = "before-ha";

    private static final String MANIFEST = "manifest";
    private static final String CONTENT = "content/";
    private static final List<String> JARS = List.of("plugins-v1", "rollouts-v1");
    private static final String TOKEN = "admin-token";
    private static final String CRASHES = "plugin-crashes.properties";
    private static final List<String> FILES = List.of(
            TOKEN,
            "rollouts.json",
            "labels.properties",
            CRASHES,
            "policies.properties",
            "policy-history.tsv",
            "scheduler-conf.properties");
    private static final Pattern JAR = Pattern.compile("(" + String.join("|", JARS) + ")/[^/]+\\.jar");

    private final Path directory;
    private final Codec codec = new Codec(() -> ResourceTypes.DEFAULT);
    private final Map<String, Digested> known = new HashMap<>();
    private Manifest stored = new Manifest(Map.of());

    private record Manifest(Map<String, String> digests) {}

    private record Digested(FileStamp stamp, String digest) {}

    public StateFolderMirror(Path stateDirectory) {
        this.directory = stateDirectory;
    }

    /** Makes the files like those in the store. If that has none, they stay, and the first {@link #push} shares them. */
    public synchronized void pull(StoreView store) throws IOException {
        Optional<byte[]> manifest = store.get(MANIFEST);
        stored = decode(manifest);
        try {
            if (manifest.isPresent()) {
                copyFrom(store);
            }
        } catch (IOException e) {
            if (decode(store.get(MANIFEST)).equals(stored)) {
                throw e;
            }
            // The active one has replaced a file meanwhile.
            pull(store);
        }
    }

    private Manifest decode(Optional<byte[]> manifest) throws IOException {
        return manifest.isEmpty() ? new Manifest(Map.of()) : codec.decode(manifest.get(), Manifest.class);
    }

    /** Whether a store has this directory's own administrator's token, which shows that the two have been used together. */
    public boolean sharesTokenWith(StoreView store) throws IOException {
        Path token = directory.resolve(TOKEN);
        Optional<byte[]> theirs =
                store.get(CONTENT + decode(store.get(MANIFEST)).digests().getOrDefault(TOKEN, ""));
        return theirs.isPresent()
                && Files.exists(token)
                && MessageDigest.isEqual(theirs.get(), Files.readAllBytes(token));
    }

    /** Whether the directory has ever been made like a store. */
    public boolean hasPulled() {
        return Files.exists(directory.resolve(FORMER));
    }

    /** Whether an active ResourceManager has used the directory. */
    public boolean hasToken() {
        return Files.exists(directory.resolve(TOKEN));
    }

    /** Whether an entry of a store is a mirror's. */
    public static boolean owns(String key) {
        return key.equals(MANIFEST) || key.startsWith(CONTENT);
    }

    /** Whether a name is that of such a file. None leads out of the directory. */
    public static boolean isFile(String name) {
        return FILES.contains(name) || JAR.matcher(name).matches();
    }

    /** The content of the files, by name. The record of running plugins is not among them: a copy of it would tell of a crash. */
    public Map<String, byte[]> readFiles() throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        for (String name : names()) {
            files.put(name, Files.readAllBytes(directory.resolve(name)));
        }
        files.remove(CRASHES);
        return files;
    }

    /** Makes the files those that {@link #readFiles} once gave. */
    public void replaceFiles(Map<String, byte[]> files) throws IOException {
        for (String name : names()) {
            if (!files.containsKey(name)) {
                Files.delete(directory.resolve(name));
            }
        }
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            requireKnown(file.getKey());
            AtomicFiles.write(directory.resolve(file.getKey()), file.getValue());
        }
    }

    private static void requireKnown(String name) throws IOException {
        if (!isFile(name)) {
            throw new IOException("The store has a file that Bobbin does not know: " + name);
        }
    }

    private void copyFrom(StoreView store) throws IOException {
        Map<String, String> own = scan((digest, content) -> {});
        setAsideOnce(own);
        for (Map.Entry<String, String> file : stored.digests().entrySet()) {
            String name = file.getKey();
            requireKnown(name);
            if (!file.getValue().equals(own.remove(name))) {
                byte[] content = store.get(CONTENT + file.getValue())
                        .filter(bytes -> Sha256.of(bytes).equals(file.getValue()))
                        .orElseThrow(() -> new IOException("The store's copy of " + name + " is missing or damaged"));
                AtomicFiles.write(directory.resolve(name), content);
            }
        }
        for (String name : own.keySet()) {
            Files.delete(directory.resolve(name));
        }
    }

    /** A ResourceManager that has run alone may have plugins and labels that no other has. */
    private void setAsideOnce(Map<String, String> own) throws IOException {
        Path former = directory.resolve(FORMER);
        if (Files.exists(former)) {
            return;
        }
        Path draft = directory.resolve(FORMER + ".new");
        for (String folder : JARS) {
            Files.createDirectories(draft.resolve(folder));
        }
        List<String> unshared = own.keySet().stream()
                .filter(name -> !stored.digests().containsValue(own.get(name)))
                .toList();
        for (String name : unshared) {
            Files.copy(
                    directory.resolve(name),
                    draft.resolve(name),
                    StandardCopyOption.REPLACE_EXISTING,
                    StandardCopyOption.COPY_ATTRIBUTES);
        }
        AtomicFiles.move(draft, former);
        if (!unshared.isEmpty()) {
            LOG.warn(
                    "This ResourceManager takes the active one's plugins, labels and policies. Its own {} are kept in {}",
                    unshared,
                    former);
        }
    }

    /** Stores what has changed since the last {@link #pull} or push. */
    public synchronized void push(Store store) throws IOException {
        Map<String, Optional<byte[]>> changes = new LinkedHashMap<>();
        Manifest next = new Manifest(scan((digest, content) -> changes.put(CONTENT + digest, Optional.of(content))));
        if (!next.equals(stored)) {
            changes.put(MANIFEST, Optional.of(codec.encode(next)));
            stored.digests().values().stream()
                    .filter(digest -> !next.digests().containsValue(digest))
                    .forEach(digest -> changes.put(CONTENT + digest, Optional.empty()));
            store.commit(changes);
            stored = next;
        }
    }

    /** The digest of each file by its name. Those that the store lacks are handed over too. */
    private Map<String, String> scan(BiConsumer<String, byte[]> missing) throws IOException {
        Map<String, String> digests = new TreeMap<>();
        for (String name : names()) {
            Path file = directory.resolve(name);
            FileStamp stamp = FileStamp.of(file);
            Digested last = known.get(name);
            if (last == null || !last.stamp().equals(stamp) || !stored.digests().containsValue(last.digest())) {
                byte[] content = Files.readAllBytes(file);
                last = new Digested(stamp, Sha256.of(content));
                known.put(name, last);
                if (!stored.digests().containsValue(last.digest())) {
                    missing.accept(last.digest(), content);
                }
            }
            digests.put(name, last.digest());
        }
        known.keySet().retainAll(digests.keySet());
        return digests;
    }

    /** Also makes the folders of jars. */
    private List<String> names() throws IOException {
        List<String> names = new ArrayList<>(FILES);
        names.removeIf(name -> !Files.exists(directory.resolve(name)));
        for (String folder : JARS) {
            try (Stream<Path> jars = Files.list(Files.createDirectories(directory.resolve(folder)))) {
                jars.map(jar -> folder + "/" + jar.getFileName())
                        .filter(JAR.asMatchPredicate())
                        .forEach(names::add);
            }
        }
        return names;
    }
}
