package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.FakeGpus;
import dev.bobbin.itests.jobs.Probes;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Workspace;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Shared GPUs, and devices under a stock ResourceManager. */
@ExtendWith(Rig.class)
@Soak
class SimulatedGpusIT {
    private static final String VISIBLE = "CUDA_VISIBLE_DEVICES";
    private static final String SIMULATED = "bobbin.nodemanager.simulated-gpus";

    private static String deviceOf(Probes.View view) {
        assertThat(view.told()).hasSize(1);
        return view.node() + view.told();
    }

    @Test
    void fractionsShareOneDeviceAndAWholeGpuWaitsForAllOfThem() throws Exception {
        Cluster cluster = Cluster.local("--gpus", 2);
        Probes whole = new Probes(cluster, 3, "memory-mb=128,yarn.io/gpu=1", VISIBLE);
        List<String> held =
                whole.views().stream().map(SimulatedGpusIT::deviceOf).toList();
        Probes quarters = new Probes(cluster, 4, "memory-mb=128,bobbin/gpu-milli=250", VISIBLE);
        String shared = deviceOf(quarters.views().get(0));

        assertThat(held).doesNotHaveDuplicates().doesNotContain(shared);
        assertThat(quarters.views()).map(SimulatedGpusIT::deviceOf).containsOnly(shared);

        Probes next = new Probes(cluster, 1, "memory-mb=128,yarn.io/gpu=1", VISIBLE);
        await("its ask")
                .until(() -> cluster.rest("metrics")
                                .at("/clusterMetrics/containersPending")
                                .asInt()
                        == 1);
        assertThat(next.soFar()).isEmpty();
        quarters.finish();
        assertThat(deviceOf(next.views().get(0))).isEqualTo(shared);
        next.finish();
        whole.finish();
    }

    @Test
    void aStockResourceManagerLearnsOfLabelsAndOfALostGpuWhileItsContainersRun() throws Exception {
        String labels = "yarn.nodemanager.node-labels.provider";
        Cluster cluster = Cluster.ofDaemons(
                Make.HADOOP,
                Make.BOBBIN,
                Map.of(
                        "yarn.resource-types",
                        FakeGpus.TYPE,
                        "yarn.scheduler.capacity.resource-calculator",
                        "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
                        "yarn.node-labels.enabled",
                        "true",
                        "yarn.node-labels.configuration-type",
                        "distributed",
                        "yarn.node-labels.fs-store.root-dir",
                        Workspace.folder("labels").toUri().toString(),
                        "yarn.node-attribute.fs-store.root-dir",
                        Workspace.folder("attributes").toUri().toString()),
                node -> node == 1
                        ? Map.of(SIMULATED, "2")
                        : Map.of(
                                labels,
                                "config",
                                labels + ".configured-node-partition",
                                "ssd",
                                "yarn.nodemanager.node-labels.resync-interval-ms",
                                "500"));
        String first = "nodes/" + cluster.nodeIds().get(0);
        Probes holder = new Probes(cluster, 1, "memory-mb=128,yarn.io/gpu=1", VISIBLE);
        assertThat(holder.views().get(0).told()).containsExactly("simulated-0");

        Disk.writeSettings(cluster.conf().resolveSibling("node1/conf/node-resources.xml"), Map.of(SIMULATED, "1"));
        cluster.yarn("RMAdminCLI", "-addToClusterNodeLabels", "ssd").succeeds();

        await("the partition")
                .until(() -> cluster.rest("nodes/" + cluster.nodeIds().get(1))
                        .at("/node/nodeLabels/0")
                        .asText()
                        .equals("ssd"));
        await("the smaller node")
                .until(() -> cluster.rest(first)
                                .at("/node/totalResource/resourceInformations/resourceInformation/2/value")
                                .asInt()
                        == 1);
        assertThat(cluster.rest(first).at("/node/nodeAttributesInfo").toString())
                .contains("nm.yarn.io", "gpu-model");
        holder.finish();
    }
}
