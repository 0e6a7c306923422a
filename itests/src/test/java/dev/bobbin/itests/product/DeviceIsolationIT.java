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
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Nodes;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The host's kernel keeps containers from each other's GPUs. Node 1 uses cgroup v1, and node 2 cgroup v2. */
@ExtendWith(Rig.class)
class DeviceIsolationIT {
    private static final String VISIBLE = "CUDA_VISIBLE_DEVICES";
    private static final List<String> FILES = List.of("nvidia0", "nvidia1", "nvidia2", "nvidia3");

    private static List<FakeGpus> gpus;
    private static Cluster cluster;
    private static Nodes nodes;

    @BeforeAll
    static void start() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"), "mknod and cgroups need root");
        assumeTrue(Cgroups.isMounted(1) || Cgroups.isMounted(2), "no cgroup hierarchy is mounted for writing");
        gpus = List.of(new FakeGpus().withFiles(), new FakeGpus().withFiles());
        cluster = Cluster.ofDaemons(
                Make.BOBBIN,
                Make.BOBBIN,
                Map.of("yarn.resource-types", FakeGpus.TYPE),
                node -> gpus.get(node - 1).settings(Map.of("bobbin.nodemanager.cgroups", "v" + node)));
        nodes = new Nodes(cluster);
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private static void offerGpusOnlyOn(int only) throws IOException {
        for (int node = 1; node <= Cluster.NODES; node++) {
            if (node == only) {
                gpus.get(node - 1).work();
            } else {
                gpus.get(node - 1).fail();
            }
        }
        for (int node = 1; node <= Cluster.NODES; node++) {
            nodes.awaitCapacity(node, FakeGpus.TYPE, node == only ? FakeGpus.COUNT : 0);
        }
    }

    private static List<String> filesOf(List<String> uuids) {
        return uuids.stream()
                .map(uuid -> uuid.replace("GPU-", "nvidia"))
                .sorted()
                .toList();
    }

    /** The two nodes' files have the same numbers, so either's do for a probe. */
    @ParameterizedTest(name = "cgroup v{0}")
    @ValueSource(ints = {1, 2})
    void twoContainersOnOneNodeOpenExactlyTheirOwnTwoGpus(int version) throws Exception {
        assumeTrue(Cgroups.isMounted(version), "cgroup v" + version + " is not mounted for writing");
        Path dev = gpus.get(version - 1).deviceFolder();
        // No node has room for both of these, which may start before it has found a GPU.
        Probes without = new Probes(cluster, 2, "memory-mb=2176", VISIBLE, dev);
        without.views();

        offerGpusOnlyOn(version);
        Probes with = new Probes(cluster, 2, "memory-mb=128,yarn.io/gpu=2", VISIBLE, dev);

        assertThat(with.views()).allSatisfy(view -> {
            assertThat(view.node()).isEqualTo(nodes.id(version));
            assertThat(view.open()).hasSize(2).isEqualTo(filesOf(view.told()));
        });
        assertThat(with.views()).flatMap(Probes.View::open).containsExactlyInAnyOrderElementsOf(FILES);
        await("the container without GPUs to lose sight of them")
                .untilAsserted(() -> assertThat(without.views())
                        .filteredOn(view -> view.node().equals(nodes.id(version)))
                        .singleElement()
                        .satisfies(view -> assertThat(view.open()).isEmpty()));
        assertThat(nodes.devices(version).get("inForce").toString()).contains("devices by cgroup v" + version);
        with.finish();
        without.finish();
    }

    @Test
    @Soak
    void eachSparkExecutorSeesOnlyItsOwnGpus() throws IOException {
        int node = Cgroups.isMounted(2) ? 2 : 1;
        offerGpusOnlyOn(node);
        Path result = Workspace.folder("result").resolve("gpus");
        Path script = Distribution.HOME.resolve("bin/spark-gpu-discovery");

        Clients.spark(
                        cluster,
                        "client",
                        SparkGpus.class,
                        "spark.executor.resource.gpu.amount=2",
                        "spark.executor.resource.gpu.discoveryScript=" + script,
                        "spark.task.resource.gpu.amount=2")
                .args(result, gpus.get(node - 1).deviceFolder())
                .succeeds();

        List<String> open = new ArrayList<>();
        for (String executor : Files.readAllLines(result)) {
            List<List<String>> fields = Stream.of(executor.split(" "))
                    .map(field -> List.of(field.split(",")))
                    .toList();
            assertThat(fields.get(0)).containsExactlyInAnyOrder("0", "1");
            assertThat(fields.get(2)).hasSize(2).isEqualTo(filesOf(fields.get(1)));
            open.addAll(fields.get(2));
        }
        assertThat(open).containsExactlyInAnyOrderElementsOf(FILES);
    }
}
