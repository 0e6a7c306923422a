package dev.bobbin.host.framework;

import dev.bobbin.config.AtomicFiles;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginHost;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The installed jars on disk, each as {@code BUNDLE@VERSION.jar}. A jar gets that name only once it has been accepted. */
final class JarStore {
    /** The folder's name carries the version of its layout. */
    private static final String FOLDER = "plugins-v1";

    private static final String JAR = ".jar";
    private static final String INCOMING = ".incoming";

    private final Path directory;

    JarStore(Path stateDirectory) throws IOException {
        directory = Files.createDirectories(stateDirectory.resolve(FOLDER));
        for (Path abandoned : endingIn(INCOMING)) {
            Files.delete(abandoned);
        }
    }

    /** The jars by their origin. */
    SortedMap<String, Path> jars() throws IOException {
        SortedMap<String, Path> jars = new TreeMap<>();
        for (Path jar : endingIn(JAR)) {
            String name = jar.getFileName().toString();
            jars.put(name.substring(0, name.length() - JAR.length()), jar);
        }
        return jars;
    }

    /** A new file for {@link #receive}, which the caller keeps or deletes. */
    Path incoming() throws IOException {
        return Files.createTempFile(directory, "", INCOMING);
    }

    static void receive(InputStream jar, Path incoming) throws IOException {
        try (FileChannel file = FileChannel.open(incoming, StandardOpenOption.WRITE)) {
            if (file.transferFrom(Channels.newChannel(jar), 0, PluginHost.MAX_JAR_BYTES) == PluginHost.MAX_JAR_BYTES
                    && jar.read() >= 0) {
                throw PluginException.tooLarge();
            }
            file.force(true);
        }
    }

    /** Whether the jar of an origin is the same, byte for byte. */
    boolean holds(Path incoming, String origin) throws IOException {
        return Files.mismatch(incoming, directory.resolve(origin + JAR)) < 0;
    }

    void keep(Path incoming, String origin) throws IOException {
        AtomicFiles.move(incoming, directory.resolve(origin + JAR));
    }

    static void remove(Path jar) throws IOException {
        Files.delete(jar);
        AtomicFiles.syncFolderOf(jar);
    }

    private List<Path> endingIn(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }
}
