package dev.bobbin.store.sqlite;

import dev.bobbin.config.Folders;
import dev.bobbin.daemon.store.LocalStores;
import dev.bobbin.daemon.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.osgi.service.component.annotations.Component;
import org.sqlite.SQLiteJDBCLoader;

/** Makes and opens the database of a directory. */
@Component
public final class SqliteStores implements LocalStores {
    private static final String LIBRARY_FOLDER = "org.sqlite.tmpdir";

    @Override
    public Store open(Path directory) throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(directory), PosixFilePermissions.fromString("rwx------"));
        loadLibrary(directory.resolve("native"));
        Path file = directory.resolve("store.db");
        if (Files.notExists(file)) {
            SqliteStore.create(file);
        }
        return SqliteStore.open(file);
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
