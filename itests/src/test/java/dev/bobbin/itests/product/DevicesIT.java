package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.jobs.FakeGpus;
import dev.bobbin.itests.jobs.Probes;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Json;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Nodes;
import dev.bobbin.itests.rig.PluginProject;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The life cycle of devices, on nodes without cgroups. Node 1 waives isolation, and node 2 does not. */
@ExtendWith(Rig.class)
class DevicesIT {
    private static final String GPU = FakeGpus.TYPE;
    private static final String VISIBLE = "CUDA_VISIBLE_DEVICES";
    private static final String WIDGET = "example.com/widget";

    private static List<FakeGpus> gpus;
    private static Cluster cluster;
    private static Nodes nodes;

    @BeforeAll
    static void start() throws IOException {
        gpus = List.of(new FakeGpus(), new FakeGpus());
        cluster = Cluster.ofDaemons(
                Make.BOBBIN,
                Make.BOBBIN,
                Map.of(
                        "yarn.resource-types",
                        GPU + "," + WIDGET,
                        "bobbin.rollout.watch-ms",
                        "100",
                        "yarn.nodemanager.linux-container-executor.cgroups.mount-path",
                        Workspace.folder("no-cgroups").toString()),
                node -> gpus.get(node - 1)
                        .settings(node == 1 ? Map.of("bobbin.nodemanager.device-isolation", "none") : Map.of()));
        nodes = new Nodes(cluster);
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private static void awaitHealth(int node, String... phrases) {
        await("the health report of " + nodes.id(node))
                .untilAsserted(
                        () -> assertThat(nodes.report(node).get("healthReport").asText())
                                .contains(phrases));
    }

    @Soak
    @Test
    void aNodeWorksWhileNvidiaSmiFailsAndGainsItsGpusWithoutARestart() throws Exception {
        gpus.get(0).fail();
        awaitHealth(1, "exit code 9", FakeGpus.COMPLAINT);
        Probes cpuWork = new Probes(cluster, 2, "memory-mb=2176", VISIBLE);
        assertThat(cpuWork.views()).map(Probes.View::node).containsExactlyInAnyOrderElementsOf(cluster.nodeIds());

        gpus.get(0).work();
        Probes gpuWork = new Probes(cluster, 1, "memory-mb=128,yarn.io/gpu=4", VISIBLE);

        assertThat(gpuWork.views().get(0).told()).containsExactlyInAnyOrder("GPU-0", "GPU-1", "GPU-2", "GPU-3");
        assertThat(nodes.report(1).get("healthReport").asText()).isEmpty();
        gpuWork.finish();
        cpuWork.finish();
    }

    @Test
    void withoutADevicesCgroupOnlyANodeThatWaivesIsolationOffersGpus() throws Exception {
        for (FakeGpus each : gpus) {
            each.work();
        }
        nodes.awaitCapacity(1, GPU, 4);
        awaitHealth(2, "4 of yarn.io/gpu withheld");

        List<String> rows = cluster.bobbin("nodes").succeeds().stdout().lines().toList();

        assertThat(rows)
                .filteredOn(row -> row.startsWith(nodes.id(1)))
                .singleElement()
                .asString()
                .contains("RUNNING", " 0/4 ", "waived for devices");
        assertThat(rows)
                .filteredOn(row -> row.startsWith(nodes.id(2)))
                .singleElement()
                .asString()
                .contains("RUNNING", "no device isolation", "cgroup", "bobbin.nodemanager.device-isolation");
        assertThat(nodes.report(2).get("capacity").path(GPU).asInt()).isZero();
    }

    @Test
    void aFailedGpuIsWithdrawnItsHolderStaysAndIdleOnesShow() throws Exception {
        gpus.get(0).work();
        nodes.awaitCapacity(1, GPU, 4);
        Probes holders = new Probes(cluster, 4, "memory-mb=128,yarn.io/gpu=1", VISIBLE);
        Map<String, String> holderOf = holders.views().stream()
                .collect(Collectors.toMap(view -> view.told().get(0), Probes.View::container));

        gpus.get(0).work(1);
        awaitHealth(1, "1 of yarn.io/gpu withheld");
        assertThat(nodes.report(1).get("capacity").path(GPU).asInt())
                .as("while it is held")
                .isEqualTo(4);

        await("a figure for every holder")
                .until(() -> nodes.devices(1).findValues("meanUtilisation").stream()
                                .filter(JsonNode::isNumber)
                                .count()
                        == 4);
        assertThat(cluster.bobbin("nodes").args("--devices").succeeds().stdout())
                .containsPattern("nvidia0 +Stand-in T1 +0% +" + holderOf.get("GPU-0") + " +\\S+ +1 +0% +\\d+[sm] +-")
                .containsPattern("nvidia1 .* " + holderOf.get("GPU-1") + " .* it needs a reset")
                .containsPattern("nvidia3 +Stand-in T1 +80% +" + holderOf.get("GPU-3") + " +\\S+ +1 +80% +- +-");
        holders.finish();
        nodes.awaitCapacity(1, GPU, 3);
    }

    @Test
    @Soak
    void aNewPluginIsRolledOutUpgradedAndRemovedUnderItsContainers() throws Exception {
        PluginProject project = PluginProject.create("device", "widgets");
        assertThat(rollOut(project.build(), "all").exits(0).stdout().lines().skip(1))
                .hasSize(Cluster.NODES)
                .allMatch(row -> row.endsWith("offers 2 of 2 devices."));
        nodes.awaitCapacity(1, WIDGET, 2);
        nodes.awaitCapacity(2, WIDGET, 2);
        Probes early = new Probes(cluster, 3, "memory-mb=128," + WIDGET + "=1", "WIDGETS");
        early.views();

        rollOut(project.edit("\"WIDGETS\"", "\"GADGETS\"").build(), "localhost").exits(0);
        Probes late = new Probes(cluster, 1, "memory-mb=128," + WIDGET + "=1", "GADGETS");

        assertThat(Stream.concat(early.views().stream(), late.views().stream()).map(view -> view.node() + view.told()))
                .containsExactlyInAnyOrder(
                        nodes.id(1) + "[widget-0]",
                        nodes.id(1) + "[widget-1]",
                        nodes.id(2) + "[widget-0]",
                        nodes.id(2) + "[widget-1]");

        cluster.bobbin("plugin remove")
                .args(project.name(), "--nodes", nodes.id(2))
                .succeeds();
        assertThat(cluster.bobbin("plugin list")
                        .args("--nodes", "all")
                        .succeeds()
                        .stdout()
                        .lines())
                .filteredOn(row -> row.contains(project.name()))
                .hasSize(2)
                .allMatch(row -> row.startsWith(nodes.id(1)));
        early.finish();
        late.finish();
        nodes.awaitCapacity(2, WIDGET, 0);
    }

    private static Program rollOut(Path jar, String where) {
        return cluster.bobbin("plugin install").args(jar, "--nodes", where).start();
    }

    @Test
    void aNodeTakesOnlyAPassThatTheAdministratorGotForIt() throws Exception {
        String token = Disk.read(cluster.state().resolve("admin-token")).strip();
        String issue = "/api/v1/passes/" + nodes.report(1).get("httpAddress").asText();
        assertThat(post(cluster.request(issue), "guess").statusCode()).isEqualTo(401);
        String pass = Json.parse(post(cluster.request(issue), token).body()).asText();

        assertThat(post(nodes.request(1, "/api/v1/plugins"), "").statusCode()).isEqualTo(401);
        assertThat(post(nodes.request(2, "/api/v1/plugins"), pass).statusCode()).isEqualTo(401);
        assertThat(post(cluster.request("/api/v1/plugins"), pass).statusCode()).isEqualTo(401);
        assertThat(post(nodes.request(1, "/api/v1/plugins"), pass).statusCode())
                .as("the answer to an empty jar")
                .isEqualTo(400);
    }

    private static HttpResponse<String> post(HttpRequest.Builder request, String secret) throws Exception {
        return cluster.send(
                request.header("Authorization", "Bearer " + secret).POST(HttpRequest.BodyPublishers.noBody()));
    }
}
