package dev.bobbin.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Replaces files in one step, so that a reader or a crash finds the old content or the new. */
public final class AtomicFiles {
    private AtomicFiles() {}

    public static void write(Path file, String content) throws IOException {
        write(file, content.getBytes(UTF_8));
    }

    /** Durably, and for the owner alone to read. Writers of one file must take turns. */
    public static void write(Path file, byte[] content) throws IOException {
        write(file, content, PosixFilePermissions.fromString("rw-------"));
    }

    /** Like {@link #write}, for a file that a user edits too. A new one gets its mode from the umask. */
    public static void writeKeepingMode(Path file, byte[] content) throws IOException {
        Set<PosixFilePermission> usual = PosixFilePermissions.fromString("rw-rw-rw-");
        write(file, content, Files.exists(file) ? Files.getPosixFilePermissions(file) : usual);
    }

    private static void write(Path file, byte[] content, Set<PosixFilePermission> mode) throws IOException {
        Path draft = Path.of(file + ".next");
        // One that a crash has left may have another mode, or be a link.
        Files.deleteIfExists(draft);
        try (OutputStream out = Channels.newOutputStream(
                FileChannel.open(draft, Set.of(CREATE_NEW, WRITE, SYNC), PosixFilePermissions.asFileAttribute(mode)))) {
            out.write(content);
        }
        move(draft, file);
    }

    /** Like {@link #write}, for writers that may race and must not wait for the disk. */
    public static void writeUnsynced(Path file, String content) throws IOException {
        Path draft =
                Files.createTempFile(file.resolveSibling(""), file.getFileName().toString(), ".next");
        Files.move(Files.writeString(draft, content), file, ATOMIC_MOVE);
    }

    /** Durably puts a finished file or directory in its place. */
    public static void move(Path draft, Path target) throws IOException {
        Files.move(draft, target, ATOMIC_MOVE);
        syncFolderOf(target);
    }

    /** Makes it durable that a file has come or gone. */
    public static void syncFolderOf(Path file) throws IOException {
        try (FileChannel folder = FileChannel.open(file.toAbsolutePath().resolveSibling(""))) {
            folder.force(true);
        }
    }
}
