package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Nodes;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Container;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Decommissioning, resizing and health scripts. The nodes' hosts are {@code localhost} and {@code 127.0.0.1}. */
@ExtendWith(Rig.class)
class NodeCareIT {
    private final Path folder = Workspace.folder("node-care");
    private final Path excluded = Disk.write(folder.resolve("exclude"), "");

    private Cluster start(Map<String, String> ofFirstNode) {
        return Cluster.ofDaemons(
                Make.BOBBIN,
                Make.BOBBIN,
                Map.of("yarn.resourcemanager.nodes.exclude-path", excluded.toString()),
                node -> node == 1 ? ofFirstNode : Map.of("yarn.nodemanager.address", "127.0.0.1:0"));
    }

    private static void awaitState(Cluster cluster, String state) {
        await("the first node to be " + state)
                .until(() -> new Nodes(cluster).report(1).get("state").asText().equals(state));
    }

    @Soak
    @Test
    void anExcludedNodeFinishesItsWorkCanBeCalledBackAndIsThenDismissed() throws Exception {
        Cluster cluster = start(Map.of());
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            List<Container> containers = List.of(master.obtain(3072), master.obtain(3072));
            for (Container container : containers) {
                master.start(container, "until [ -e %s/go ]; do sleep 0.1; done".formatted(folder));
            }

            Disk.write(excluded, "\uFEFF# for repair\r\nLocalHost \r\n");
            cluster.yarn("RMAdminCLI", "-refreshNodes", "-g", 600, "-server").succeeds();
            awaitState(cluster, "DECOMMISSIONING");
            assertThat(master.obtain(128).getNodeId().getHost()).isEqualTo("127.0.0.1");

            Disk.write(excluded, "");
            cluster.bobbin("nodes refresh").succeeds();
            awaitState(cluster, "RUNNING");

            Disk.write(excluded, "localhost");
            assertThat(cluster.bobbin("nodes refresh").succeeds().stdout())
                    .contains(new Nodes(cluster).id(1) + " is decommissioning");
            Disk.write(folder.resolve("go"), "");
            assertThat(containers)
                    .allMatch(container -> master.awaitEnd(container).getExitStatus() == 0);
        }
        awaitState(cluster, "DECOMMISSIONED");
        assertThat(cluster.daemons().get(1).exits(0).stderr()).contains("exclude-path lists its host");
        cluster.crash(1);
        assertThat(cluster.daemons().get(1).exits(3).stderr()).contains("exclude-path lists its host");
        assertThat(cluster.rest("metrics")
                        .at("/clusterMetrics/decommissionedNodes")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void aNodeIsResizedByCommandAndByFileAndItsHealthScriptIsHeard() throws Exception {
        Path verdict = Disk.write(folder.resolve("verdict"), "");
        Path script = Disk.write(folder.resolve("health.sh"), "#!/bin/sh\ncat \"$1\"\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
        String checker = "yarn.nodemanager.health-checker.";
        Cluster cluster = start(Map.of(
                checker + "script.path",
                script.toString(),
                checker + "script.opts",
                verdict.toString(),
                checker + "interval-ms",
                "200"));
        Nodes nodes = new Nodes(cluster);

        cluster.yarn("RMAdminCLI", "-updateNodeResource", nodes.id(1), 2048, 2).succeeds();
        nodes.awaitCapacity(1, "memory-mb", 2048);
        String dynamic = "yarn.resource.dynamic.";
        Disk.writeSettings(
                cluster.conf().resolve("dynamic-resources.xml"),
                Map.of(
                        dynamic + "nodes",
                        nodes.id(1),
                        dynamic + nodes.id(1) + ".memory",
                        "6144",
                        dynamic + nodes.id(1) + ".vcores",
                        "3"));
        cluster.yarn("RMAdminCLI", "-refreshNodesResources").succeeds();
        nodes.awaitCapacity(1, "memory-mb", 6144);

        Disk.write(verdict, "checking\nERROR the fan has stopped\n");
        awaitState(cluster, "UNHEALTHY");
        assertThat(nodes.report(1).get("healthReport").asText()).isEqualTo("ERROR the fan has stopped");
        Disk.write(verdict, "fine");
        awaitState(cluster, "RUNNING");
    }
}
