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

    public static final Path HOME = FOLDER.resolve("any folder").resolve(NAME);

    /** For {@code BOBBIN_OPTS}. An option about sharing has the product make no archive of classes. */
    public static final String JVM = String.join(" ", Stock.QUICK_JVM)
            // Otherwise three of four full collections leave garbage, which a Footprint would count.
            + " -XX:MarkSweepDeadRatio=0" + (Boolean.getBoolean("bobbin.share-classes") ? "" : " -Xshare:auto");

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

    /** Another installation, in a new folder without a space. From that, Java 17 archives all classes. */
    static Path inPlainFolder() {
        Path folder = Workspace.folder("installation");
        unpack(folder);
        return folder.resolve(NAME);
    }

    private static void unpack(Path folder) {
        new Command("tar", "tar").args("-xzf", TARBALL, "-C", folder).succeeds();
    }

    private static void prepareOnce() throws IOException {
        Path stamp = FOLDER.resolve("made-from");
        String source = Files.getLastModifiedTime(TARBALL).toString();
        Path lock = FOLDER.resolveSibling("distribution.lock");
        try (FileChannel turn = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            turn.lock();
            if (!Files.exists(stamp) || !Disk.read(stamp).equals(source)) {
                Workspace.delete(FOLDER);
                unpack(Files.createDirectories(HOME.getParent()));
                Disk.write(stamp, source);
            }
        }
    }
}
