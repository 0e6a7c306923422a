package dev.bobbin.itests.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** The files of one run of the tests. They stay until the next run, for whoever has to look into a failure. */
public final class Workspace {
    public static final Path MODULE = Path.of("").toAbsolutePath();
    public static final Path CHECKOUT = MODULE.getParent();
    public static final Path TEST_CLASSES = MODULE.resolve("target/test-classes");

    /** Which of the JVMs that run tests side by side this is, counted from 1. */
    static final int FORK = Integer.getInteger("bobbin.fork", 1);

    public static final Path ROOT = MODULE.resolve("target/product-tests/" + FORK);

    private static int serial;

    private Workspace() {}

    /** A new folder. Its number tells the order in which things happened. */
    public static synchronized Path folder(String name) {
        try {
            if (serial == 0) {
                delete(ROOT);
            }
            return Files.createDirectories(ROOT.resolve("%03d-%s".formatted(++serial, name)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Nodes leave links, which must not be followed, and folders that are read-only. */
    static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            path.toFile().setWritable(true);
            for (Path entry : Disk.list(path)) {
                delete(entry);
            }
        }
        Files.deleteIfExists(path);
    }
}
