package dev.bobbin.node.recovery;

import dev.bobbin.config.AtomicFiles;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.state.DirectoryLock;
import dev.bobbin.daemon.store.LocalStores;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.disk.OwnDirectories;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Holds all that the next NodeManager needs of this one. It is in none of the local directories, which fail and which
 * containers fill, and it is locked against other NodeManagers.
 */
public final class RecoveryFolder implements AutoCloseable {
    public static final String SETTINGS = "yarn.nodemanager.recovery.";

    static final String STORE = "bobbin-store";
    static final String PRIVATE = "rwx------";

    private static final String RECORDS = "bobbin-containers";
    private static final String LOCAL_DIRECTORIES = "local-dirs";

    private final Path directory;
    private final boolean isEnabled;
    private final FileChannel lock;

    private RecoveryFolder(Path directory, boolean isEnabled, FileChannel lock) {
        this.directory = directory;
        this.isEnabled = isEnabled;
        this.lock = lock;
    }

    /** Finds or makes the folder of the node that has locked these local directories. */
    public static RecoveryFolder claim(Configuration configuration, List<Path> local) throws IOException {
        boolean isEnabled = configuration.settings().flag(SETTINGS + "enabled", true);
        Optional<Path> named = named(configuration);
        Path place = named.orElse(configuration.stateDirectory().resolve("nodemanager-recovery"));
        Path directory;
        Optional<FileChannel> lock;
        try {
            directory = OwnDirectories.create(named.isPresent() ? place : ownedBy(local, place));
            FileTrees.create(directory.resolve(RECORDS), PRIVATE);
            lock = DirectoryLock.tryLock(directory.resolve(STORE + ".lock"));
        } catch (IOException e) {
            throw new IOException(
                    "Cannot keep the node's state in " + place + ": " + FileTrees.explain(e) + ". Set " + SETTINGS
                            + "dir to a folder that is on none of the data disks.",
                    e);
        }
        return new RecoveryFolder(
                directory,
                isEnabled,
                lock.orElseThrow(() -> new IOException(
                        "Another NodeManager is using " + directory + ". Give this one its own " + SETTINGS + "dir.")));
    }

    /** The folder that the settings name, if they name one. */
    public static Optional<Path> named(Configuration configuration) {
        return configuration
                .settings()
                .parse(
                        SETTINGS + "dir",
                        text -> text.startsWith("file:")
                                ? Path.of(URI.create(text))
                                : configuration.directory().resolve(text));
    }

    /**
     * Several nodes may share a state directory, and none shares a local directory. So each folder lists those of its node,
     * which finds it again for as long as it keeps any one of them.
     */
    private static Path ownedBy(List<Path> local, Path parent) throws IOException {
        Set<String> names = new TreeSet<>();
        for (Path root : local) {
            names.add(root.toString());
            names.add((Files.exists(root) ? root.toRealPath() : root).toString());
        }
        for (Path folder : FileTrees.list(OwnDirectories.create(parent))) {
            Path file = folder.resolve(LOCAL_DIRECTORIES);
            Set<String> listed = Files.isReadable(file) ? Set.copyOf(Files.readAllLines(file)) : Set.of();
            if (!Collections.disjoint(listed, names)) {
                return listed.equals(names) ? folder : list(names, folder);
            }
        }
        return list(names, Files.createTempDirectory(parent, "node-"));
    }

    private static Path list(Set<String> names, Path folder) throws IOException {
        AtomicFiles.write(folder.resolve(LOCAL_DIRECTORIES), String.join("\n", names) + "\n");
        return folder;
    }

    /** Without recovery, only {@link #records} is used, to end what a NodeManager has left running. */
    public boolean isEnabled() {
        return isEnabled;
    }

    /** Opens the store, which it first takes over from the local directories if a later one lies there. */
    public Store openStore(LocalStores stores, List<Path> local) throws IOException {
        if (!isEnabled) {
            return Store.NONE;
        }
        Path store = directory.resolve(STORE);
        for (Path root : local) {
            StoreMigration.carry(root.resolve(STORE), store);
        }
        return stores.open(store);
    }

    /** Has a directory for each container, with its wrapper, its pid and its exit code. */
    public Path records() {
        return directory.resolve(RECORDS);
    }

    /** Where device plugins keep what they have learnt of the hardware. */
    public Path devices() {
        return directory.resolve("bobbin-devices");
    }

    /** Where auxiliary services keep their state, under Hadoop's name for it. */
    public Optional<Path> services() {
        return isEnabled ? Optional.of(directory.resolve("nm-aux-services")) : Optional.empty();
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
