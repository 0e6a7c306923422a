package dev.bobbin.local;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.net.AccountFilter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Brings an embedded cluster's configuration directory up to date. Addresses and the cluster's own place follow the
 * layout at every start. All else is only a default, written where the user has not said otherwise.
 */
public final class LocalConfiguration {
    private static final String HOST = "localhost";
    private static final String LOOPBACK = "127.0.0.1";
    private static final String HERE = "${bobbin.local.dir}";
    private static final String GPUS = "bobbin.local.gpus";
    private static final String TYPES = "yarn.resource-types";
    private static final String GPU = "yarn.io/gpu";
    private static final List<Endpoint> MANAGER_PORTS =
            List.of(Endpoint.CLIENT, Endpoint.MASTER, Endpoint.TRACKER, Endpoint.ADMIN, Endpoint.WEB);

    private static final Map<String, String> DEFAULTS = Map.ofEntries(
            Map.entry("bobbin.state-dir", HERE + "/state"),
            // Its folders are in one user's home, and jobs are submitted under any name.
            Map.entry("bobbin.nodemanager.container-user", "nodemanager"),
            // Whoever is served can run commands as the cluster's owner.
            Map.entry(AccountFilter.ALLOWED_USERS, "root"),
            // The nodes share their plugins, so no wave protects the next.
            Map.entry("bobbin.rollout.watch-ms", "1000"),
            Map.entry("hadoop.tmp.dir", HERE + "/tmp"),
            Map.entry("yarn.resourcemanager.placement-constraints.handler", "placement-processor"),
            Map.entry("yarn.log-aggregation-enable", "true"),
            Map.entry("yarn.nodemanager.remote-app-log-dir", HERE + "/app-logs"),
            // Nothing is to run on once the one process has stopped.
            Map.entry("yarn.nodemanager.recovery.supervised", "false"),
            Map.entry("yarn.nodemanager.resource.memory-mb", "4096"),
            Map.entry("yarn.nodemanager.resource.cpu-vcores", "8"),
            Map.entry("yarn.nodemanager.aux-services", "mapreduce_shuffle"),
            Map.entry(
                    "yarn.nodemanager.aux-services.mapreduce_shuffle.class", "org.apache.hadoop.mapred.ShuffleHandler"),
            // A JVM reserves far more address space than the default ratio allows a small container.
            Map.entry("yarn.nodemanager.vmem-check-enabled", "false"),
            // A laptop's disk is often fuller than Hadoop's limit of 90%.
            Map.entry("yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", "99.9"),
            Map.entry("yarn.resourcemanager.connect.max-wait.ms", "60000"),
            Map.entry("yarn.resourcemanager.connect.retry-interval.ms", "1000"),
            Map.entry("yarn.scheduler.minimum-allocation-mb", "128"),
            Map.entry("yarn.scheduler.increment-allocation-mb", "128"),
            Map.entry("yarn.scheduler.maximum-allocation-vcores", "8"));

    private LocalConfiguration() {}

    /** {@code here} is the path by which nodes and containers reach the layout's directory. */
    static void write(LocalLayout layout, Path here) throws IOException {
        Path conf = Files.createDirectories(layout.conf());
        // Loading first reports a malformed file with its line, before anything is written.
        Settings existing = Configuration.load(conf).settings();
        Map<String, String> missing = new TreeMap<>(DEFAULTS);
        missing.keySet()
                .removeIf(key -> existing.find(key)
                        .filter(setting -> !setting.source().equals("default"))
                        .isPresent());
        SiteFileEditor.edit(conf.resolve("yarn-site.xml"), missing, clusterPlaces(layout, here));
        simulateGpus(conf, layout.gpus(), existing);
        for (String name : List.of("capacity-scheduler.xml", "fair-scheduler.xml", "mapred-site.xml")) {
            if (!Files.exists(conf.resolve(name))) {
                try (InputStream template = LocalConfiguration.class.getResourceAsStream(name)) {
                    Files.copy(template, conf.resolve(name));
                }
            }
        }
        for (int node = 1; node <= layout.nodes(); node++) {
            String folder = "${bobbin.local.nodes-dir}/node" + node;
            SiteFileEditor.edit(
                    conf.resolve(nodeFile(node)),
                    Map.of(
                            "yarn.nodemanager.local-dirs",
                            folder + "/local",
                            "yarn.nodemanager.log-dirs",
                            folder + "/logs"),
                    nodePlaces(layout, node));
        }
    }

    /** The count goes through a variable, so that a start without GPUs undoes it and leaves the user's own setting. */
    private static void simulateGpus(Path conf, int gpus, Settings existing) throws IOException {
        Map<String, String> fixed = new HashMap<>();
        if (gpus > 0 || existing.find(GPUS).isPresent()) {
            fixed.put(GPUS, Integer.toString(gpus));
        }
        if (gpus > 0) {
            fixed.put("bobbin.nodemanager.simulated-gpus", "${" + GPUS + "}");
        }
        SiteFileEditor.edit(conf.resolve("yarn-site.xml"), Map.of(), fixed);
        List<String> types = new ArrayList<>(existing.list(TYPES));
        if (gpus > 0 && !types.contains(GPU)) {
            types.add(GPU);
            // Of the site files, only this one is read after resource-types.xml.
            String last = "node-resources.xml";
            boolean isInLast = existing.find(TYPES)
                    .filter(setting -> setting.source().startsWith(last))
                    .isPresent();
            SiteFileEditor.edit(
                    conf.resolve(isInLast ? last : "resource-types.xml"),
                    Map.of(),
                    Map.of(TYPES, String.join(",", types)));
        }
    }

    /** Copies the XML files of another directory, except those that the cluster already has. */
    public static void seed(LocalLayout layout, Path source, Consumer<String> warnings) throws IOException {
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(Configuration.load(source).directory(), "*.xml")) {
            for (Path file : files) {
                Path copy = Files.createDirectories(layout.conf()).resolve(file.getFileName());
                if (!Files.exists(copy)) {
                    Files.copy(file, copy);
                } else if (Files.mismatch(file, copy) >= 0) {
                    warnings.accept("Kept " + copy + ". Delete it to start again from " + file + ".");
                }
            }
        }
    }

    /** The file that one node reads after the site files. */
    static String nodeFile(int node) {
        return "node" + node + ".xml";
    }

    private static Map<String, String> clusterPlaces(LocalLayout layout, Path here) {
        Map<String, String> places = new HashMap<>();
        places.put("bobbin.local.dir", layout.directory().toString());
        places.put("bobbin.local.nodes-dir", here.toString());
        for (Endpoint daemon : List.of(Endpoint.CLIENT, Endpoint.NODE)) {
            places.put(daemon.hostnameKey(), HOST);
            places.put(daemon.bindHostKey(), LOOPBACK);
        }
        for (int offset = 0; offset < MANAGER_PORTS.size(); offset++) {
            places.put(MANAGER_PORTS.get(offset).key(), HOST + ":" + layout.port(0, offset));
        }
        return places;
    }

    private static Map<String, String> nodePlaces(LocalLayout layout, int node) {
        return Map.of(
                Endpoint.NODE.key(),
                HOST + ":" + layout.port(node, 0),
                Endpoint.NODE_WEB.key(),
                HOST + ":" + layout.port(node, 2),
                "mapreduce.shuffle.port",
                Integer.toString(layout.port(node, 3)));
    }
}
