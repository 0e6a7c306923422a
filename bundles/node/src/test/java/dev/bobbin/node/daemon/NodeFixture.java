package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.store.LocalStores;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.HeartbeatResponse;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.RefusedException;
import dev.bobbin.node.port.StatusReport;
import dev.bobbin.store.sqlite.SqliteStores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A real NodeManager, with real processes and directories, on {@link FakePorts}. */
abstract class NodeFixture {
    static final String NM = "yarn.nodemanager.";

    @TempDir
    Path home;

    final FakePorts ports = new FakePorts();
    PluginCatalog plugins = List::of;
    LocalStores stores = new SqliteStores();
    NodeManager node;
    private long containers;

    static ConditionFactory await() {
        return Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10));
    }

    /** Takes settings as "key=value". An empty value stands for the default. */
    void startNode(String... settings) throws IOException {
        node = RunningNodeManager.start(configuration(settings), 8042, ports, stores, plugins);
        await().until(node.registered()::isDone);
    }

    Configuration configuration(String... settings) throws IOException {
        Map<String, String> values = new TreeMap<>(Map.of(
                "bobbin.nodemanager.container-user",
                "nodemanager",
                "bobbin.state-dir",
                home.resolve("state").toString(),
                NM + "recovery.dir",
                home.resolve("recovery").toString(),
                // So that closing it leaves no process behind.
                NM + "recovery.supervised",
                "false",
                NM + "local-dirs",
                local().toString(),
                NM + "log-dirs",
                home.resolve("logs").toString(),
                NM + "disk-health-checker.max-disk-utilization-per-disk-percentage",
                "100"));
        Arrays.stream(settings).map(each -> each.split("=", 2)).forEach(pair -> values.put(pair[0], pair[1]));
        Path directory = Files.createDirectories(home.resolve("conf"));
        Files.writeString(
                directory.resolve("yarn-site.xml"),
                values.entrySet().stream()
                        .map(each -> "<property><name>" + each.getKey() + "</name><value>" + each.getValue()
                                + "</value></property>")
                        .collect(Collectors.joining("\n", "<configuration>\n", "\n</configuration>")));
        return Configuration.load(directory);
    }

    @AfterEach
    void closeNode() {
        if (node != null) {
            node.close();
        }
    }

    Path local() {
        return home.resolve("local");
    }

    Path records(ContainerId container) {
        return home.resolve("recovery/bobbin-containers/" + container);
    }

    Path applicationDirectory() {
        return local().resolve("usercache/ada/appcache/" + Job.APPLICATION);
    }

    ContainerId start(Job job) throws RefusedException {
        Launch launch = job.launch(++containers);
        ports.manager.start(launch);
        return launch.id();
    }

    Exit exitOf(ContainerId container) {
        return await().until(() -> ports.manager.status(container).exit(), Objects::nonNull);
    }

    Exit run(Job job) throws RefusedException {
        return exitOf(start(job));
    }

    /** Runs a job that must succeed, and returns its standard output. */
    String output(Job job) throws Exception {
        ContainerId container = start(job);
        assertThat(exitOf(container)).isEqualTo(new Exit(0, ""));
        return stdout(container);
    }

    String stdout(ContainerId container) throws IOException {
        Path file = node.logs(container).get("stdout");
        return file == null ? "" : Files.readString(file).strip();
    }

    /** Waits for a script to print "ready", and returns the lines before that. */
    List<String> awaitReady(ContainerId container) {
        return await().until(() -> stdout(container), text -> text.endsWith("ready"))
                .lines()
                .filter(line -> !line.equals("ready"))
                .toList();
    }

    void order(List<ContainerId> kill, List<ContainerId> forget, List<ApplicationId> finished) {
        ports.response.add(new HeartbeatResponse.Proceed(ports.pause, kill, forget, finished, List.of()));
    }

    void finishApplication() {
        order(List.of(), List.of(), List.of(Job.APPLICATION));
    }

    StatusReport lastHeartbeat() {
        await().until(() -> !ports.heartbeats.isEmpty());
        return ports.heartbeats.get(ports.heartbeats.size() - 1);
    }

    /** A zombie that nobody has collected does not count. */
    static boolean alive(String pid) {
        try {
            return !Files.readString(Path.of("/proc", pid, "stat")).contains(") Z ");
        } catch (IOException gone) {
            return false;
        }
    }
}
