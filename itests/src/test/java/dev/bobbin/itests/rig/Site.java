package dev.bobbin.itests.rig;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The Hadoop configuration of a cluster of separate daemons, which reads the same whoever made them. Ports and sizes
 * are those of {@code bobbin local}.
 *
 * @param extra settings that every daemon and client gets. One called {@code hadoop-env.sh} is the text of that file
 */
record Site(Path folder, int basePort, Map<String, String> extra) {
    /** As the value of an extra setting, leaves that to the daemon's default. */
    static final String UNSET = "(unset)";

    static final List<String> SERVERS =
            List.of("address", "scheduler.address", "resource-tracker.address", "admin.address", "webapp.address");

    /** Writes the folder of the ResourceManager and of the clients. */
    Path shared() {
        return write(folder.resolve("conf"), Map.of("bobbin.state-dir", folder + "/state"));
    }

    /** Writes the folder of a client that cannot read the administrator's token, and soon gives up on a refusal. */
    Path client() {
        return write(
                folder.resolve("client"),
                Map.of("bobbin.state-dir", folder + "/none", "yarn.resourcemanager.connect.max-wait.ms", "1000"));
    }

    /** Writes the folder of one of two ResourceManagers, counted from 1. */
    Path manager(int number) {
        return write(
                folder.resolve("rm" + number),
                Map.of(
                        "bobbin.state-dir",
                        folder + (number == 1 ? "/state" : "/state" + number),
                        "yarn.resourcemanager.ha.id",
                        "rm" + number));
    }

    /** Writes the folder of a node, counted from 1. */
    Path node(int number, Map<String, String> more) {
        Path home = folder.resolve("node" + number);
        int port = basePort + 10 * number;
        Map<String, String> own = new HashMap<>();
        own.put("bobbin.state-dir", home + "/state");
        own.put("bobbin.nodemanager.container-user", "nodemanager");
        // So that stopping the cluster leaves no container behind.
        own.put("yarn.nodemanager.recovery.supervised", "false");
        own.put("yarn.nodemanager.hostname", "localhost");
        own.put("yarn.nodemanager.bind-host", "127.0.0.1");
        own.put("yarn.nodemanager.address", "localhost:" + port);
        own.put("yarn.nodemanager.localizer.address", "localhost:" + (port + 1));
        own.put("yarn.nodemanager.webapp.address", "localhost:" + (port + 2));
        own.put("yarn.nodemanager.local-dirs", home + "/local");
        own.put("yarn.nodemanager.log-dirs", home + "/logs");
        own.put("yarn.nodemanager.resource.memory-mb", "4096");
        own.put("yarn.nodemanager.resource.cpu-vcores", "8");
        own.put("yarn.nodemanager.vmem-check-enabled", "false");
        // Otherwise a stock node leaves the limit to cgroups, even when it has none.
        own.put("yarn.nodemanager.resource.memory.enforced", "false");
        own.put("yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", "100");
        own.put("yarn.nodemanager.aux-services", "mapreduce_shuffle");
        Path conf = write(home.resolve("conf"), own, more);
        Disk.writeSettings(conf.resolve("mapred-site.xml"), Map.of("mapreduce.shuffle.port", "" + (port + 3)));
        return conf;
    }

    private Path write(Path conf, Map<String, String> own) {
        return write(conf, own, Map.of());
    }

    private Path write(Path conf, Map<String, String> own, Map<String, String> overrides) {
        Map<String, String> yarn = new HashMap<>(own);
        yarn.put("yarn.resourcemanager.hostname", "localhost");
        yarn.put("yarn.resourcemanager.bind-host", "127.0.0.1");
        for (int server = 0; server < SERVERS.size(); server++) {
            String key = "yarn.resourcemanager." + SERVERS.get(server);
            yarn.put(key, "localhost:" + (basePort + server));
            if (extra.containsKey("yarn.resourcemanager.ha.enabled")) {
                yarn.put(key + ".rm1", "localhost:" + (basePort + server));
                yarn.put(key + ".rm2", "localhost:" + (basePort + SERVERS.size() + server));
            }
        }
        yarn.put("yarn.resourcemanager.connect.retry-interval.ms", "200");
        yarn.put("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "200");
        yarn.put("yarn.scheduler.minimum-allocation-mb", "128");
        // Hadoop's defaults are in /tmp, where the next cluster would find them.
        yarn.put("yarn.node-labels.fs-store.root-dir", "file://" + folder + "/tmp/node-labels");
        yarn.put("yarn.node-attribute.fs-store.root-dir", "file://" + folder + "/tmp/node-attributes");
        yarn.put("yarn.log-aggregation-enable", "true");
        yarn.put("yarn.nodemanager.remote-app-log-dir", folder + "/app-logs");
        Map<String, String> core = new HashMap<>(Map.of("hadoop.tmp.dir", folder + "/tmp"));
        extra.forEach((key, value) -> (key.matches("(fs|hadoop|ipc)\\..*") ? core : yarn).put(key, value));
        yarn.putAll(overrides);
        yarn.values().removeIf(UNSET::equals);
        Optional.ofNullable(yarn.remove("hadoop-env.sh"))
                .ifPresent(text -> Disk.write(conf.resolve("hadoop-env.sh"), text));

        Map<String, String> hdfs = new HashMap<>(yarn);
        hdfs.keySet().removeIf(key -> !key.matches("(dfs|ignore)\\..*"));
        yarn.keySet().removeAll(hdfs.keySet());
        if (!hdfs.isEmpty()) {
            Disk.writeSettings(conf.resolve("hdfs-site.xml"), hdfs);
        }

        Disk.writeSettings(conf.resolve("yarn-site.xml"), yarn);
        Disk.writeSettings(conf.resolve("core-site.xml"), core);
        Disk.writeSettings(
                conf.resolve("capacity-scheduler.xml"),
                Map.of(
                        "yarn.scheduler.capacity.root.queues", "default",
                        "yarn.scheduler.capacity.root.default.capacity", "100",
                        "yarn.scheduler.capacity.maximum-am-resource-percent", "0.5"));
        return conf;
    }
}
