package dev.bobbin.host;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Poller;
import dev.bobbin.daemon.state.FileStamp;
import dev.bobbin.daemon.state.StateFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Installs the jars that are dropped into the folders of {@code bobbin.plugin-dirs}, and removes those that are deleted
 * there. What runs is always the host's own copy, so nothing that happens to a file while it is copied can harm it.
 */
public final class PluginFolders {
    private static final Logger LOG = LoggerFactory.getLogger(PluginFolders.class);
    private static final String SETTING = "bobbin.plugin-dirs";
    private static final String REFUSED = "refused";

    /** Does what the coming or going of a file asks for, or throws {@link PluginException}. */
    public interface Installer {
        /** Returns the bundle's plugins. */
        List<AvailablePlugin> install(InputStream jar, Path file) throws IOException;

        void remove(String origin, Path file) throws IOException;
    }

    /**
     * A jar that has been dealt with. These are stored, so that a restart brings back none that was refused, retired or
     * removed by command.
     *
     * @param origin or {@link #REFUSED}
     */
    private record Drop(String origin, Path file) {}

    private final PluginCatalog catalog;
    private final Installer installer;
    private final List<Path> folders;
    private final StateFile store;
    private final Map<String, Drop> dropsByDigest = new HashMap<>();
    private final Map<Path, FileStamp> handled = new HashMap<>();
    private final Set<Path> skipped = new HashSet<>();
    private Map<Path, FileStamp> seen = Map.of();

    PluginFolders(PluginCatalog catalog, Installer installer, Configuration configuration, Path stateDirectory)
            throws IOException {
        this.catalog = catalog;
        this.installer = installer;
        folders = folders(configuration, stateDirectory);
        store = new StateFile(
                stateDirectory.resolve("dropped-plugins.properties"),
                "The jars that were found in the plugin folders.",
                "have every jar in the plugin folders taken for a new one");
        store.read().forEach((digest, drop) -> {
            String[] parts = drop.toString().split(" ", 2);
            dropsByDigest.put(digest.toString(), new Drop(parts[0], Path.of(parts[parts.length - 1])));
        });
    }

    /** Returns once the jars that are there now have been dealt with. */
    public static Poller watch(
            PluginCatalog catalog,
            Installer installer,
            Configuration configuration,
            Path stateDirectory,
            Consumer<String> warnings)
            throws IOException {
        PluginFolders folders = new PluginFolders(catalog, installer, configuration, stateDirectory);
        folders.start(warnings);
        return new Poller("plugin-watch", () -> folders.scan(false, LOG::warn));
    }

    private static List<Path> folders(Configuration configuration, Path stateDirectory) throws IOException {
        List<String> named = configuration.settings().list(SETTING);
        if (!named.isEmpty()) {
            return named.stream().map(configuration.directory()::resolve).toList();
        }
        Path own = stateDirectory.resolve("plugins");
        Files.createDirectories(own);
        return Stream.concat(
                        Stream.ofNullable(System.getProperty("bobbin.home")).map(home -> Path.of(home, "plugins")),
                        Stream.of(own))
                .filter(Files::isDirectory)
                .toList();
    }

    void start(Consumer<String> warnings) {
        seen = jars(warnings);
        scan(true, warnings);
    }

    /** Acts only on what is as it was at the last scan, since its writer is then probably done. */
    void scan(boolean isFirst, Consumer<String> warnings) {
        Map<Path, FileStamp> before = seen;
        seen = jars(warnings);
        Map<String, Drop> stored = Map.copyOf(dropsByDigest);
        handled.keySet().retainAll(seen.keySet());
        seen.forEach((file, stamp) -> {
            if (stamp.size() > 0 && stamp.equals(before.get(file)) && !stamp.equals(handled.put(file, stamp))) {
                take(file, isFirst, warnings);
            }
        });
        // Not while a jar arrives: it may be the deleted one under another name, or its successor.
        if (seen.equals(before)) {
            removeDeleted(warnings);
        }
        if (!stored.equals(dropsByDigest)) {
            save(warnings);
        }
    }

    private Map<Path, FileStamp> jars(Consumer<String> warnings) {
        Map<Path, FileStamp> jars = new TreeMap<>();
        for (Path folder : folders) {
            try (Stream<Path> files = Files.list(folder)) {
                if (Files.getPosixFilePermissions(folder).contains(PosixFilePermission.OTHERS_WRITE)) {
                    skip(folder, "everybody may write there, and a plugin runs with the daemon's rights", warnings);
                } else {
                    files.filter(PluginFolders::isJar).forEach(file -> jars.put(file, FileStamp.of(file)));
                    skipped.remove(folder);
                }
            } catch (IOException e) {
                skip(folder, "it cannot be read (" + e + ")", warnings);
            }
        }
        return jars;
    }

    private static boolean isJar(Path file) {
        String name = file.getFileName().toString();
        return name.toLowerCase(Locale.ROOT).endsWith(".jar") && !name.startsWith(".") && Files.isRegularFile(file);
    }

    private void skip(Path folder, String cause, Consumer<String> warnings) {
        if (skipped.add(folder)) {
            warnings.accept("No plugin is taken from " + folder + ", because " + cause + ".");
        }
    }

    private void take(Path file, boolean isFirst, Consumer<String> warnings) {
        try (InputStream stream = Files.newInputStream(file)) {
            byte[] jar = stream.readNBytes(PluginHost.MAX_JAR_BYTES + 1);
            String digest = UUID.nameUUIDFromBytes(jar).toString();
            Drop known = dropsByDigest.get(digest);
            String origin;
            if (known == null || !(isFirst || isInstalled(known))) {
                origin = install(jar, file, warnings);
            } else {
                origin = known.origin();
                if (origin.equals(REFUSED)) {
                    warnings.accept("The plugin " + file + " was refused earlier. To try again, touch the file.");
                }
            }
            dropsByDigest.values().removeIf(drop -> drop.file().equals(file) && !isInstalled(drop));
            dropsByDigest.put(digest, new Drop(origin, file));
        } catch (IOException e) {
            warnings.accept("Could not install the plugin " + file + ": " + e + ". To try again, touch the file.");
        }
    }

    private String install(byte[] jar, Path file, Consumer<String> warnings) throws IOException {
        try {
            return installer.install(new ByteArrayInputStream(jar), file).get(0).origin();
        } catch (PluginException e) {
            warnings.accept("Refused the plugin " + file + ". " + e.getMessage());
            return REFUSED;
        }
    }

    /** A folder that has gone as a whole, as when it is not mounted, removes nothing. */
    private void removeDeleted(Consumer<String> warnings) {
        for (Map.Entry<String, Drop> entry : Map.copyOf(dropsByDigest).entrySet()) {
            Drop drop = entry.getValue();
            if (Files.notExists(drop.file()) && Files.isDirectory(drop.file().resolveSibling(""))) {
                dropsByDigest.remove(entry.getKey());
                try {
                    if (isInstalled(drop)) {
                        installer.remove(drop.origin(), drop.file());
                    }
                } catch (PluginException | IOException e) {
                    warnings.accept(drop.file() + " was deleted, but its plugin stays. " + e.getMessage());
                }
            }
        }
    }

    private boolean isInstalled(Drop drop) {
        return catalog.offers().stream().anyMatch(offer -> offer.origin().equals(drop.origin()));
    }

    private void save(Consumer<String> warnings) {
        Properties stored = new Properties();
        dropsByDigest.forEach((digest, drop) -> stored.setProperty(digest, drop.origin() + " " + drop.file()));
        try {
            store.write(stored);
        } catch (IOException e) {
            warnings.accept("Could not save " + store.path() + ": " + e);
        }
    }
}
