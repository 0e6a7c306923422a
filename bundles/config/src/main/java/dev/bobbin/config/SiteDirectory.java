package dev.bobbin.config;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Settings;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The site files of a directory, over the defaults that they may refer to.
 *
 * @param overlays more files, which are laid over the site files
 */
record SiteDirectory(Path path, Map<String, String> environment, List<String> overlays, Overrides overrides) {
    private static final List<String> SITE_FILES = List.of(
            "core-site.xml",
            "hdfs-site.xml",
            "mapred-site.xml",
            "yarn-site.xml",
            "resource-types.xml",
            "node-resources.xml");
    private static final String STATE_DIRECTORY = "bobbin.state-dir";

    SiteDirectory {
        if (!Files.isDirectory(path)) {
            throw new ConfigurationException("The configuration directory " + path
                    + (Files.exists(path) ? " is a file; name the directory that holds it" : " does not exist"));
        }
        path = path.toAbsolutePath();
    }

    /** The same place, unless it has gone. */
    SiteDirectory reopened() {
        return new SiteDirectory(path, environment, overlays, overrides);
    }

    Layers read(Faults faults, Consumer<String> warnings) {
        List<List<Declaration>> files = Stream.concat(SITE_FILES.stream(), overlays.stream())
                .map(name -> faults.read(() -> SiteFileReader.read(path, name, warnings), List.<Declaration>of()))
                .toList();
        if (SITE_FILES.stream().map(path::resolve).noneMatch(Files::exists)) {
            warnings.accept(path + " has no yarn-site.xml or other site file, so every setting has its default");
        }
        Layers layers = Layers.ofDefaults(defaults(files), overrides);
        for (List<Declaration> file : files) {
            layers = layers.with(file, warnings);
        }
        return layers;
    }

    /** What Hadoop's default files and start scripts define, as far as site files commonly refer to it. */
    private Map<String, String> defaults(List<List<Declaration>> files) {
        Map<String, String> defaults = new HashMap<>();
        defaults.put(STATE_DIRECTORY, defaultStateDirectory().toString());
        defaults.put("fs.defaultFS", "file:///");
        defaults.put("hadoop.tmp.dir", "/tmp/hadoop-${user.name}");
        defaults.put("hadoop.log.dir", environment.getOrDefault("HADOOP_LOG_DIR", "${" + STATE_DIRECTORY + "}/logs"));
        defaults.put("yarn.log.dir", "${hadoop.log.dir}");
        defaults.put("yarn.nodemanager.remote-app-log-dir", "/tmp/logs");
        defaults.put("yarn.timeline-service.hostname", Addresses.LOOPBACK);
        for (Endpoint endpoint : Endpoint.values()) {
            boolean isBound = files.stream()
                    .flatMap(List::stream)
                    .anyMatch(declaration -> declaration.key().equals(endpoint.bindHostKey())
                            && !declaration.value().orElse("").isBlank());
            defaults.put(endpoint.hostnameKey(), isBound ? "${" + endpoint.bindHostKey() + "}" : Addresses.LOOPBACK);
        }
        return defaults;
    }

    Path stateDirectory(Settings settings) {
        return settings.parse(STATE_DIRECTORY, this::resolve).orElseGet(this::defaultStateDirectory);
    }

    private Path resolve(String text) {
        if (text.contains("${") || text.startsWith("~")) {
            throw new IllegalArgumentException("'" + text + "' has a variable or a '~' that nothing expands");
        }
        return text.startsWith("file:") ? Path.of(URI.create(text)) : path.resolve(text);
    }

    private Path defaultStateDirectory() {
        String states = environment.getOrDefault("XDG_STATE_HOME", "");
        return states.startsWith("/")
                ? Path.of(states, "bobbin")
                : Path.of(System.getProperty("user.home"), ".local", "state", "bobbin");
    }
}
