package dev.bobbin.itests.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** The tarball, unpacked once for all forks, into a folder with a space in its name. */
public final class Distribution {
    private static final String NAME = "bobbin-" + System.getProperty("bobbin.version");
    private static final Path TARBALL = Workspace.CHECKOUT.resolve("runtime/target/" + NAME + ".tar.gz");
    private static final Path FOLDER = Workspace.MODULE.resolve("target/distribution");
    private static final String QUICK_JVM = String.join(" ", Stock.QUICK_JVM);
    private static final boolean SHARES_CLASSES = Boolean.getBoolean("bobbin.share-classes");

    /** Classes that the JVM has already parsed. Unlike turning the verifier off, this hides no missing class. */
    private static final Path ARCHIVE = FOLDER.resolve("classes.jsa");

    public static final Path HOME = FOLDER.resolve("any folder").resolve(NAME);

    /** For {@code BOBBIN_OPTS}. */
    public static final String JVM = QUICK_JVM + (SHARES_CLASSES ? " -XX:SharedArchiveFile=" + ARCHIVE : "");

    static {
        try {
            prepareOnce();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Distribution() {}

    /** {@code bin/bobbin}, with a command such as {@code "policy use"}. */
    public static Command bobbin(String command) {
        return new Command("bobbin-" + command.replace(' ', '-'), HOME.resolve("bin/bobbin"))
                .env("BOBBIN_OPTS", JVM)
                .args(List.of(command.split(" ")));
    }

    private static void prepareOnce() throws IOException {
        Path stamp = FOLDER.resolve("made-from");
        String source = Files.getLastModifiedTime(TARBALL) + " " + Runtime.version() + " " + JVM;
        Path lock = FOLDER.resolveSibling("distribution.lock");
        try (FileChannel turn = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            turn.lock();
            if (!Files.exists(stamp) || !Disk.read(stamp).equals(source)) {
                Workspace.delete(FOLDER);
                new Command("tar", "tar")
                        .args("-xzf", TARBALL, "-C", Files.createDirectories(HOME.getParent()))
                        .succeeds();
                if (SHARES_CLASSES) {
                    archiveClasses();
                }
                Disk.write(stamp, source);
            }
        }
    }

    /** The demo loads the classes of both daemons and of a client. Whether it succeeds is for its own test to say. */
    private static void archiveClasses() {
        // Java 17 archives nothing from a path with a space, and takes hard links for the same jars.
        Path links = FOLDER.resolve("links");
        new Command("cp", "cp").args("-al", HOME, links).succeeds();
        new Command("archive-classes", links.resolve("bin/bobbin"))
                .args("demo")
                .env("BOBBIN_OPTS", QUICK_JVM + " -XX:ArchiveClassesAtExit=" + ARCHIVE)
                .start()
                .status();
    }
}
