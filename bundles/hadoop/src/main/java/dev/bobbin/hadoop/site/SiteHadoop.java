package dev.bobbin.hadoop.site;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.hadoop.site.bridge.HadoopLibrary;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The site's own Hadoop, which is loaded at its first use and stays. Hadoop makes file systems by reflection and keeps its
 * login in static fields, so this is found from a configuration, and the login is the process's. Thread-safe.
 */
public final class SiteHadoop {
    static final String CLASS_PATH = "bobbin.hadoop.classpath";

    /** What a user must do if there is none. */
    public static final String REMEDY = "Set HADOOP_HOME in hadoop-env.sh, or " + CLASS_PATH;

    private static final String DIRECTORY = "site-hadoop.directory";
    private static final Map<List<String>, SiteHadoop> LOADED = new ConcurrentHashMap<>();
    private static volatile @Nullable Keytab keytab;

    private final SiteClassLoader loader;
    private @Nullable HadoopLibrary library;
    private @Nullable Map<String, String> schemes;

    private record Keytab(String principal, Path file) {}

    /** Hadoop's libraries look for files such as {@code ssl-client.xml} on the class path, so their directory leads it. */
    private SiteHadoop(Path directory, String classPath) {
        try {
            List<URL> entries = new ArrayList<>(List.of(directory.toUri().toURL()));
            entries.addAll(ClassPaths.expand(classPath));
            loader = new SiteClassLoader(entries);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read Hadoop's class path: " + e, e);
        }
    }

    /** As it is set, or else as {@code bin/bobbin} has found it. It may be empty. */
    public static String classPath(Settings settings) {
        return settings.find(CLASS_PATH)
                .map(setting -> setting.value().strip())
                .orElse(System.getenv().getOrDefault("BOBBIN_HADOOP_CLASSPATH", ""));
    }

    /** Notes in our Hadoop's configuration where the site's is, and sends there the schemes that ours lacks. */
    public static void attach(Configuration hadoop, Settings settings, Path directory) {
        hadoop.set(CLASS_PATH, classPath(settings));
        hadoop.set(DIRECTORY, directory.toString());
        SiteSchemes.route(hadoop);
    }

    /** Has the site's Hadoop log in as ours has, when it is first used. */
    public static void logInAs(String principal, Path file) {
        keytab = new Keytab(principal, file);
    }

    /** Empty if the class path has no Hadoop. */
    public static Optional<SiteHadoop> of(Configuration hadoop) {
        String classPath = Optional.ofNullable(hadoop.getRaw(CLASS_PATH)).orElse("");
        if (classPath.isEmpty()) {
            return Optional.empty();
        }
        String directory = hadoop.getRaw(DIRECTORY);
        return Optional.of(LOADED.computeIfAbsent(
                        List.of(directory, classPath), unused -> new SiteHadoop(Path.of(directory), classPath)))
                .filter(site -> site.has("org.apache.hadoop.fs.FileSystem"));
    }

    /** The site's settings without our Hadoop's defaults, which may name classes that the site's lacks. */
    public static Map<String, String> settings(Configuration hadoop) {
        Map<String, String> settings = new HashMap<>();
        for (Map.Entry<String, String> entry : hadoop) {
            if (!SiteSchemes.isDefault(hadoop, entry.getKey())) {
                settings.put(entry.getKey(), entry.getValue());
            }
        }
        SiteSchemes.restore(settings);
        return settings;
    }

    /** Logged in, under the first configuration that it is asked with. */
    public synchronized HadoopLibrary library(Configuration hadoop) throws IOException {
        if (library == null) {
            HadoopLibrary fresh = loader.newLibrary();
            fresh.configure(settings(hadoop));
            Keytab login = keytab;
            if (login != null) {
                fresh.logIn(login.principal(), login.file().toString());
            }
            library = fresh;
        }
        return library;
    }

    /** The class of each scheme that its defaults or its jars name. */
    synchronized Map<String, String> schemes() {
        if (schemes == null) {
            schemes = SiteSchemes.discover(loader);
        }
        return schemes;
    }

    boolean has(String className) {
        return loader.findResource(className.replace('.', '/') + ".class") != null;
    }
}
