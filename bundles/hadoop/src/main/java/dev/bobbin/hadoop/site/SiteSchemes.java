package dev.bobbin.hadoop.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the schemes that our Hadoop serves from those that are left to the site's. */
public final class SiteSchemes {
    private static final Logger LOG = LoggerFactory.getLogger(SiteSchemes.class);
    private static final Pattern IMPLEMENTATION = Pattern.compile("fs\\.([a-z][a-z0-9+-]*)\\.impl");
    private static final String WEB_HDFS = "org.apache.hadoop.hdfs.web.";

    /** Before a key, for the class that the site has there. */
    private static final String DISPLACED = "site-hadoop.displaced.";

    private SiteSchemes() {}

    static void route(Configuration hadoop) {
        Map<String, String> classes = new HashMap<>(declaredIn(hadoop));
        SiteHadoop.of(hadoop)
                .ifPresent(site -> site.schemes().forEach((scheme, name) -> {
                    if (!classes.containsKey(scheme) || isDefault(hadoop, key(scheme))) {
                        classes.put(scheme, name);
                    }
                }));
        classes.forEach((scheme, name) -> {
            // A node reads local files with their user's rights, whatever class a site names for them.
            if (!isOurs(name) && !scheme.equals("file")) {
                hadoop.set(DISPLACED + key(scheme), name);
                hadoop.set(key(scheme), SiteFileSystem.class.getName());
                hadoop.set("fs.AbstractFileSystem." + scheme + ".impl", SiteFileContext.class.getName());
                // Only what is in Hadoop's cache is ever closed.
                hadoop.unset(key(scheme) + ".disable.cache");
            }
        });
    }

    /** Takes back what {@link #route} has set. */
    static void restore(Map<String, String> settings) {
        settings.values().removeIf(SiteFileContext.class.getName()::equals);
        for (String key : List.copyOf(settings.keySet())) {
            if (key.startsWith(DISPLACED)) {
                settings.put(key.substring(DISPLACED.length()), settings.remove(key));
            }
        }
    }

    /** Whether a value is one of our Hadoop's defaults. */
    static boolean isDefault(Configuration hadoop, String key) {
        String[] sources = hadoop.getPropertySources(key);
        return sources != null && sources.length > 0 && sources[sources.length - 1].endsWith("-default.xml");
    }

    /** Why there is no file system for a URI, if there is none. It connects to nothing. Call it with this bundle for a context. */
    public static Optional<String> fault(Configuration hadoop, URI uri) {
        String scheme = Optional.ofNullable(uri.getScheme())
                .orElseGet(() -> FileSystem.getDefaultUri(hadoop).getScheme());
        String name = hadoop.getRaw(DISPLACED + key(scheme));
        String lack = "There is no file system for " + scheme + ": ";
        if (name == null) {
            try {
                FileSystem.getFileSystemClass(scheme, hadoop);
                return Optional.empty();
            } catch (IOException e) {
                return Optional.of(lack + "no jar on the site's Hadoop class path announces one");
            }
        }
        Optional<SiteHadoop> site = SiteHadoop.of(hadoop);
        if (site.isEmpty()) {
            return Optional.of(lack + "it takes the site's Hadoop, which was not found. " + SiteHadoop.REMEDY);
        }
        return site.get().has(name)
                ? Optional.empty()
                : Optional.of(lack + name + " is not on the site's Hadoop class path. Add its jars with"
                        + " HADOOP_OPTIONAL_TOOLS or HADOOP_CLASSPATH in hadoop-env.sh");
    }

    static Map<String, String> discover(SiteClassLoader loader) {
        Configuration defaults = new Configuration(false);
        Optional.ofNullable(loader.findResource("core-default.xml")).ifPresent(defaults::addResource);
        Map<String, String> classes = declaredIn(defaults);
        try {
            for (URL file : Collections.list(loader.findResources("META-INF/services/" + FileSystem.class.getName()))) {
                for (String name : providersIn(file)) {
                    if (!isOurs(name) && !classes.containsValue(name)) {
                        schemeOf(name, loader).ifPresent(scheme -> classes.putIfAbsent(scheme, name));
                    }
                }
            }
        } catch (IOException e) {
            LOG.warn("Cannot list the file systems of the site's Hadoop: {}", e.toString());
        }
        return classes;
    }

    private static Optional<String> schemeOf(String name, SiteClassLoader loader) {
        try {
            return Optional.of(loader.newLibrary().schemeOf(name));
        } catch (IOException | RuntimeException e) {
            LOG.warn("The file system {} is left out: {}", name, e.getMessage());
            return Optional.empty();
        }
    }

    private static List<String> providersIn(URL file) throws IOException {
        try (InputStream in = file.openStream()) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> line.replaceFirst("#.*", "").strip())
                    .filter(line -> !line.isEmpty())
                    .toList();
        }
    }

    private static Map<String, String> declaredIn(Configuration hadoop) {
        Map<String, String> classes = new HashMap<>(
                Map.of("webhdfs", WEB_HDFS + "WebHdfsFileSystem", "swebhdfs", WEB_HDFS + "SWebHdfsFileSystem"));
        for (Map.Entry<String, String> entry : hadoop) {
            Matcher key = IMPLEMENTATION.matcher(entry.getKey());
            if (key.matches() && !entry.getValue().isBlank()) {
                classes.put(key.group(1), entry.getValue().strip());
            }
        }
        return classes;
    }

    /** The bundle has WebHDFS's classes, but not the web framework that they need. */
    private static boolean isOurs(String className) {
        return !className.startsWith(WEB_HDFS)
                && OperatorsClassLoader.BUNDLE.getResource(className.replace('.', '/') + ".class") != null;
    }

    private static String key(String scheme) {
        return "fs." + scheme + ".impl";
    }
}
