package dev.bobbin.daemon.state;

import dev.bobbin.daemon.DaemonException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;

/** Keeps a second process out of a directory. The system lets go of it however its holder ends. */
public final class DirectoryLock {
    private DirectoryLock() {}

    /**
     * Makes the directory if need be, and locks it until the result is closed.
     *
     * @param holder what to call the process that has it, such as {@code ResourceManager}
     * @param remedy what to do if one does
     */
    public static Closeable take(Path directory, String holder, String remedy) throws IOException {
        Path file = Files.createDirectories(directory).resolve("lock");
        Optional<FileChannel> lock = tryLock(file);
        if (lock.isEmpty()) {
            throw new DaemonException("Another " + holder + " (process "
                    + Files.readString(file).strip() + ") is using " + directory + ". " + remedy);
        }
        lock.get()
                .truncate(0)
                .write(StandardCharsets.UTF_8.encode(ProcessHandle.current().pid() + "\n"));
        return lock.get();
    }

    /** Locks a file until its channel is closed. Empty if it is locked already, by this process or another. */
    public static Optional<FileChannel> tryLock(Path file) throws IOException {
        // Whoever can read the file can lock it, and so keep the daemon from starting.
        FileChannel channel = FileChannel.open(
                file,
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        boolean isLocked = false;
        try {
            isLocked = channel.tryLock() != null;
            return isLocked ? Optional.of(channel) : Optional.empty();
        } catch (OverlappingFileLockException heldInThisProcess) {
            return Optional.empty();
        } finally {
            if (!isLocked) {
                channel.close();
            }
        }
    }
}
