package dev.bobbin.daemon.store;

import java.io.IOException;
import java.nio.file.Path;

/** The service that opens stores on this machine's disks. */
public interface LocalStores {
    /**
     * Opens the store in a directory, or makes both. No other user can enter the directory. The caller keeps other processes out.
     *
     * @throws IOException if it is damaged or newer, in which case nothing in it has changed
     */
    Store open(Path directory) throws IOException;

    /**
     * Reads the store in a directory, which another process may have open, and changes nothing there.
     *
     * @throws IOException also if it changed too much meanwhile
     */
    StoreCopy copy(Path directory) throws IOException;
}
