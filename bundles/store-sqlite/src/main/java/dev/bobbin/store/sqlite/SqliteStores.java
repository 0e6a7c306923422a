package dev.bobbin.store.sqlite;

import dev.bobbin.config.Folders;
import dev.bobbin.daemon.store.LocalStores;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.StoreCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.osgi.service.component.annotations.Component;
import org.sqlite.SQLiteJDBCLoader;

/** Makes and opens the database of a directory. */
@Component
public final class SqliteStores implements LocalStores {
    private static final String DATABASE = "store.db";
    private static final String LIBRARY_FOLDER = "org.sqlite.tmpdir";

    @Override
    public Store open(Path directory) throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(directory), PosixFilePermissions.fromString("rwx------"));
        loadLibrary(directory.resolve("native"));
        Path file = directory.resolve(DATABASE);
        if (Files.notExists(file)) {
            SqliteStore.create(file);
        }
        return SqliteStore.open(file);
    }

    /** Even a reader makes files beside a database, so this opens a copy of them. */
    @Override
    public StoreCopy copy(Path directory) throws IOException {
        Path scratch = Files.createTempDirectory("bobbin-store");
        try {
            for (Path file : SqliteStore.files(directory.resolve(DATABASE))) {
                if (!Files.notExists(file)) {
                    Files.copy(file, scratch.resolve(file.getFileName()));
                }
            }
            try (Store store = open(scratch)) {
                return new StoreCopy(directory.resolve(DATABASE).toString(), store.read(""));
            }
        } catch (IOException e) {
            throw new IOException(
                    "Cannot read a copy of " + directory + ", which may be in use or another user's: " + e, e);
        } finally {
            Folders.delete(scratch);
        }
    }

    /** The driver unpacks it anew in each process, and a process that is killed leaves its copy behind. So none stays once loaded. */
    private static synchronized void loadLibrary(Path folder) throws IOException {
        System.getProperties().putIfAbsent(LIBRARY_FOLDER, folder.toString());
        Files.createDirectories(folder);
        try {
            SQLiteJDBCLoader.initialize();
        } catch (Exception | LinkageError e) {
            throw new IOException(
                    "Cannot load SQLite's library from " + System.getProperty(LIBRARY_FOLDER) + " (" + e.getMessage()
                            + "). Make room there, or name a folder from which programs may run with -D"
                            + LIBRARY_FOLDER + " in BOBBIN_OPTS.",
                    e);
        }
        Folders.delete(folder);
    }
}
