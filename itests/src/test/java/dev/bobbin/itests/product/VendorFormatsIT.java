package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.FakeGpus;
import dev.bobbin.itests.jobs.Probes;
import dev.bobbin.itests.jobs.SparkGpus;
import dev.bobbin.itests.rig.Cgroups;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Nodes;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Node 1 has its GPUs from a CDI file, and node 2 from a device plugin for Kubernetes. Each in turn is the only one to offer any. */
@ExtendWith(Rig.class)
class VendorFormatsIT {
    private static final String KIND = "vendor.com/gpu";
    private static final Path PLUGIN =
            Workspace.CHECKOUT.resolve("plugins-devices/kubernetes/src/test/resources/plugin.py");
    private static final List<String> FILES = List.of("nvidia0", "nvidia1", "nvidia2", "nvidia3");

    private Cluster cluster;
    private Nodes nodes;
    private Path dev;

    /** The checkout's path may be too long for a socket. */
    @Test
    @Soak
    void sparkGetsIsolatedGpusThroughEachPlugin(@TempDir Path sockets) throws Exception {
        assumeTrue(System.getProperty("user.name").equals("root"), "mknod and cgroups need root");
        assumeTrue(Cgroups.isMounted(1) || Cgroups.isMounted(2), "no cgroup hierarchy is mounted for writing");
        assumeTrue(
                Files.exists(Path.of("/usr/lib/python3/dist-packages/grpc")),
                "Debian's python3-grpcio is not installed");
        dev = new FakeGpus().withFiles().deviceFolder();
        Path cdi = Workspace.folder("cdi");
        String types = KIND + "=" + FakeGpus.TYPE;
        cluster = Cluster.ofDaemons(
                Make.BOBBIN,
                Make.BOBBIN,
                Map.of("yarn.resource-types", FakeGpus.TYPE, "bobbin.nodemanager.device-check-interval-ms", "1000"),
                node -> node == 1
                        ? Map.of("bobbin.nodemanager.cdi.dirs", cdi.toString(), "bobbin.nodemanager.cdi.types", types)
                        : Map.of(
                                "bobbin.nodemanager.kubernetes.socket-dir",
                                sockets.toString(),
                                "bobbin.nodemanager.kubernetes.types",
                                types));
        nodes = new Nodes(cluster);

        Path file = Disk.write(
                cdi.resolve("vendor.yaml"),
                "cdiVersion: 0.7.0\nkind: " + KIND + "\ncontainerEdits: {additionalGids: [4711]}\ndevices:\n"
                        + eachFile("- {name: %s, containerEdits: {deviceNodes: [{path: '%s'}]}}"));
        nodes.awaitCapacity(1, FakeGpus.TYPE, FakeGpus.COUNT);
        requireSparkIsIsolated();
        assertThat(cluster.bobbin("run")
                        .args("--resources", FakeGpus.TYPE + "=1", "--", "id", "-G")
                        .succeeds()
                        .stdout())
                .contains("4711");
        Disk.write(file, "kind: [");
        awaitWithheld(1, file + ": line 1");

        Path control = Workspace.folder("control");
        Disk.write(control.resolve("mode"), "specs");
        Disk.write(control.resolve("devices"), eachFile("%s Healthy %s"));
        Program plugin = new Command("plugin", "/usr/bin/python3")
                .args(PLUGIN, sockets, KIND, control)
                .start();
        nodes.awaitCapacity(2, FakeGpus.TYPE, FakeGpus.COUNT);
        requireSparkIsIsolated();

        cluster.crash(2);
        Probes after = new Probes(cluster, 2, "memory-mb=128," + FakeGpus.TYPE + "=2", "CARDS", dev);
        assertThat(after.views())
                .allSatisfy(view -> assertThat(view.open()).containsExactlyInAnyOrderElementsOf(view.told()));
        assertThat(after.views()).flatMap(Probes.View::open).containsExactlyInAnyOrderElementsOf(FILES);
        after.finish();

        plugin.signal("KILL");
        awaitWithheld(2, "the plugin for " + KIND + " is out of service");
        Probes without = new Probes(cluster, 2, "memory-mb=2176", "CARDS", dev);
        assertThat(without.views())
                .hasSize(2)
                .allSatisfy(view -> assertThat(view.open()).isEmpty());
        without.finish();
    }

    private String eachFile(String line) {
        return FILES.stream()
                .map(name -> line.formatted(name, dev.resolve(name)) + "\n")
                .collect(Collectors.joining());
    }

    private void awaitWithheld(int node, String cause) {
        nodes.awaitCapacity(node, FakeGpus.TYPE, 0);
        await("the cause in the health report")
                .untilAsserted(
                        () -> assertThat(nodes.report(node).get("healthReport").asText())
                                .contains("4 of yarn.io/gpu withheld: " + cause));
    }

    private void requireSparkIsIsolated() throws IOException {
        Path result = Workspace.folder("result").resolve("gpus");
        Clients.spark(
                        cluster,
                        "client",
                        SparkGpus.class,
                        "spark.executor.resource.gpu.amount=2",
                        "spark.executor.resource.gpu.discoveryScript="
                                + Distribution.HOME.resolve("bin/spark-gpu-discovery"),
                        "spark.task.resource.gpu.amount=2")
                .args(result, dev)
                .succeeds();

        List<String[]> executors =
                Files.readAllLines(result).stream().map(line -> line.split(" ")).toList();
        assertThat(executors).hasSize(2).allSatisfy(fields -> {
            assertThat(fields[0].split(",")).containsExactlyInAnyOrder("0", "1");
            assertThat(fields[2].split(",")).hasSize(2);
        });
        assertThat(executors)
                .flatMap(fields -> List.of(fields[2].split(",")))
                .containsExactlyInAnyOrderElementsOf(FILES);
    }
}
