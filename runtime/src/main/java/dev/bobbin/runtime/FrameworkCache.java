package dev.bobbin.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A private folder for the framework, deleted at the end. One that a killed process left is deleted by the next start,
 * which knows it by its lock being free.
 */
final class FrameworkCache implements AutoCloseable {
    private static final String PREFIX = "bobbin-framework-";
    private static final String LOCK = "lock";
    /** The framework unpacks some 35 MB, and must leave room for the daemon's store. */
    private static final long LEAST_FREE_MEGABYTES = 128;

    private final Path folder;
    private final FileChannel lock;

    private FrameworkCache(Path folder, FileChannel lock) {
        this.folder = folder;
        this.lock = lock;
    }

    /** In the state directory. A daemon still starts where that is full or cannot be written, to do what it can there. */
    static FrameworkCache ofDaemon(Path state, Path temporary, Consumer<String> warnings) throws IOException {
        String obstacle;
        try {
            if (Files.getFileStore(Files.createDirectories(state)).getUsableSpace() >= LEAST_FREE_MEGABYTES << 20) {
                return create(state);
            }
            obstacle = "has less than " + LEAST_FREE_MEGABYTES + " MB free";
        } catch (IOException e) {
            obstacle = "cannot be written";
        }
        FrameworkCache cache = create(temporary);
        warnings.accept(state + " " + obstacle + ", so the daemon runs from " + cache.folder
                + ". Keep cleaners of temporary files away from that.");
        return cache;
    }

    static FrameworkCache create(Path parent) throws IOException {
        Path folder;
        try {
            folder = Files.createTempDirectory(parent, PREFIX);
        } catch (IOException e) {
            throw new IOException(
                    "Cannot write in " + parent + ". Set TMPDIR to a directory that you can write in.", e);
        }
        FileChannel lock =
                FileChannel.open(folder.resolve(LOCK), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        lock.lock();
        // An empty lock file is one that its process is about to lock.
        lock.write(ByteBuffer.allocate(1));
        try (DirectoryStream<Path> caches = Files.newDirectoryStream(parent, PREFIX + "*")) {
            for (Path other : caches) {
                if (!other.equals(folder)) {
                    deleteIfAbandoned(other, folder);
                }
            }
        }
        return new FrameworkCache(folder, lock);
    }

    private static void deleteIfAbandoned(Path cache, Path own) {
        try {
            if (!Files.getOwner(cache, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
                return;
            }
            try (FileChannel lock = FileChannel.open(cache.resolve(LOCK), StandardOpenOption.WRITE)) {
                if (lock.size() > 0 && lock.tryLock() != null) {
                    delete(cache);
                }
            }
        } catch (IOException | UncheckedIOException e) {
            // Its own process, or another that starts, is deleting it just now.
        }
    }

    /** Also for other files that must last as long as the process; the property {@code bobbin.tmpdir} names it. */
    Path folder() {
        return folder;
    }

    Path directory() {
        return folder.resolve("cache");
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            delete(folder);
        }
    }

    static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }
}
