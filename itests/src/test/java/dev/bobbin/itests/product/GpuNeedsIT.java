package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.FakeGpus;
import dev.bobbin.itests.jobs.Probes;
import dev.bobbin.itests.jobs.SparkGpus;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Nodes;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Node 1 has two linked pairs of simulated GPUs. Node 2 has four of another model, without links. */
@ExtendWith(Rig.class)
class GpuNeedsIT {
    private static final String VISIBLE = "CUDA_VISIBLE_DEVICES";
    private static final String ONE = "memory-mb=128,yarn.io/gpu=1";
    private static final String TWO = "memory-mb=128,yarn.io/gpu=2";

    private static Probes run(Cluster cluster, int count, String resources, String... options) {
        return new Probes(cluster, count, resources, VISIBLE, Workspace.folder("no-devices"), options);
    }

    private static void awaitReason(Cluster cluster, ApplicationId application, String phrase) {
        await("the reason")
                .untilAsserted(() -> assertThat(cluster.client()
                                .getApplicationReport(application)
                                .getDiagnostics())
                        .contains(phrase));
    }

    @Test
    @Soak
    void aPairWaitsForLinksThroughRestartsAndSparkCanAskForThem() throws Exception {
        FakeGpus unlinked = new FakeGpus();
        unlinked.work();
        Map<String, String> settings = new HashMap<>(Cluster.PATIENT);
        settings.put("yarn.resource-types", FakeGpus.TYPE);
        settings.put("bobbin.nodemanager.device-isolation", "none");
        settings.put(
                "yarn.nodemanager.linux-container-executor.cgroups.mount-path",
                Workspace.folder("no-cgroups").toString());
        Cluster cluster = Cluster.ofDaemons(
                Make.BOBBIN,
                Make.BOBBIN,
                settings,
                node -> node == 1 ? Map.of("bobbin.nodemanager.simulated-gpus", "4") : unlinked.settings(Map.of()));
        Nodes nodes = new Nodes(cluster);
        nodes.awaitCapacity(1, FakeGpus.TYPE, 4);
        nodes.awaitCapacity(2, FakeGpus.TYPE, 4);

        Probes first = run(cluster, 1, ONE, "--gpu-model", "Simulated");
        first.views();
        Probes across = run(cluster, 2, ONE, "--gpu-model", "sim*");
        assertThat(across.views()).flatMap(Probes.View::told).containsExactlyInAnyOrder("simulated-1", "simulated-2");
        first.finish();
        ApplicationId before = cluster.newestApplication();
        Probes pair = run(cluster, 1, TWO, "--gpu-linked");
        await("its submission").until(() -> !cluster.newestApplication().equals(before));
        ApplicationId waiting = cluster.newestApplication();
        awaitReason(cluster, waiting, "Only linked GPUs count as free");

        cluster.crash(1);
        cluster.crash(0);
        cluster.awaitNodes();
        awaitReason(cluster, waiting, "Only linked GPUs count as free");
        assertThat(cluster.bobbin("nodes").args("--gpus").succeeds().stdout())
                .containsPattern("simulated +- +pair-0 +- +2 +1\n")
                .containsPattern("simulated +- +pair-1 +- +2 +1\n")
                .containsPattern("Stand-in T1 +16384 +- +- +4 +4\n");
        assertThat(cluster.bobbin("fit")
                        .args("--resources", ONE, "--gpu-memory-mb", 20_000)
                        .succeeds()
                        .stdout())
                .contains("enough GPUs with at least 20000 MB", "Stand-in T1 with 16384 MB");
        assertThat(pair.soFar()).isEmpty();

        across.finish();
        assertThat(String.join(",", pair.views().get(0).told()))
                .isIn("simulated-0,simulated-1", "simulated-2,simulated-3");
        pair.finish();

        Path result = Workspace.folder("result").resolve("gpus");
        Clients.spark(
                        cluster,
                        "client",
                        SparkGpus.class,
                        "spark.yarn.tags=bobbin.gpu-linked",
                        "spark.executor.resource.gpu.amount=2",
                        "spark.executor.resource.gpu.discoveryScript="
                                + Distribution.HOME.resolve("bin/spark-gpu-discovery"),
                        "spark.task.resource.gpu.amount=2")
                .args(result, unlinked.deviceFolder())
                .succeeds();
        assertThat(Files.readAllLines(result))
                .map(line -> line.split(" ")[1])
                .containsExactlyInAnyOrder("simulated-0,simulated-1", "simulated-2,simulated-3");
    }
}
