package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.SparkHosts;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Patience;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Labels, attributes and constraints, from Hadoop's clients and from ours. */
@ExtendWith(Rig.class)
class PlacementIT {
    private static final String ROOT = "yarn.scheduler.capacity.root.";

    /** Each container's tag and node, as in {@code zk@localhost:1}. */
    private static Command whereabouts(Cluster cluster, Object... options) {
        return cluster.bobbin("run")
                .args("--resources", "memory-mb=128")
                .args(options)
                .args("--", "sh", "-c", "echo $BOBBIN_TAG@$NM_HOST:$NM_PORT");
    }

    private static List<String> places(Command run) {
        return run.succeeds()
                .stdout()
                .lines()
                .map(line -> line.replaceFirst("^\\[\\d+] ", ""))
                .toList();
    }

    @Test
    @Soak
    void p4RunsWithTheStockDistributedShellOnFiveNodes() throws Exception {
        Cluster cluster = Cluster.localOf(5);
        new Admin(cluster).use("ranker", "pack");
        Path seen = Workspace.folder("containers");
        Path script = Disk.write(
                Workspace.folder("script").resolve("stay.sh"),
                "touch %1$s/$CONTAINER_ID; until [ $(ls %1$s | wc -l) = 15 ]; do sleep 0.1; done".formatted(seen));
        Clients.distributedShell(cluster)
                .args(
                        "-shell_command",
                        "bash " + script,
                        "-container_memory",
                        256,
                        "-placement_spec",
                        "zk(3),NOTIN,NODE,zk:hbase(5),IN,RACK,zk:spark(7),CARDINALITY,NODE,hbase,1,3")
                .succeeds();
        assertThat(Disk.list(seen)).hasSize(15);
    }

    @Test
    void runPlacesRejectsAndWaitsForAGang() throws Exception {
        Cluster cluster = Cluster.local();
        assertThat(places(whereabouts(cluster, "--placement", "zk(2), NOTIN, NODE, zk : web(1)")))
                .hasSize(3)
                .contains(
                        "zk@" + cluster.nodeIds().get(0),
                        "zk@" + cluster.nodeIds().get(1))
                .anyMatch(place -> place.startsWith("web@"));
        assertThat(whereabouts(cluster, "--placement", "zk(3),NOTIN,NODE,zk")
                        .exits(1)
                        .stderr())
                .contains("NOTIN,NODE,zk rules out 2");
        assertThat(whereabouts(cluster, "--placement", "zk(3),NEAR,zk").exits(1).stderr())
                .contains("Cannot read the placement")
                .doesNotContain("\tat ");

        new Admin(cluster).use("placement", "disabled");
        assertThat(whereabouts(cluster, "--placement", "zk(1),NOTIN,NODE,zk")
                        .exits(1)
                        .stderr())
                .contains("policy use placement");
        Program gang;
        try (UnmanagedMaster resident = new UnmanagedMaster(cluster)) {
            resident.obtain(4096);
            gang = cluster.bobbin("run")
                    .args("--gang", "-n", 2, "--resources", "memory-mb=3Gi", "--", "echo", "started")
                    .start();
            gang.awaitWhileAlive("a word on its wait", () -> gang.stderr().contains("only 1 would fit"));
            assertThat(gang.stdout()).isEmpty();
            assertOvertakenWithoutDelay(cluster, cluster.newestApplication());
            assertThat(gang.stdout()).isEmpty();
        }
        assertThat(gang.exits(0).stdout().lines()).hasSize(2);
    }

    /** The only room is on the node that is held for the gang. */
    private static void assertOvertakenWithoutDelay(Cluster cluster, ApplicationId gang) throws Exception {
        Admin admin = new Admin(cluster);
        admin.use("scheduler", "backfill");
        Callable<JsonNode> wait = () -> admin.get("apps/" + gang + "/waits").at("/waits/0");
        Patience.await("a hold").until(() -> wait.call().hasNonNull("expectedStart"));
        JsonNode before = wait.call();
        assertThat(before.at("/hold/nodes")).hasSize(2);

        cluster.bobbin("run")
                .args("--estimate", "10m", "--resources", "memory-mb=3Gi", "--", "true")
                .succeeds();

        Patience.await("the same start")
                .until(() -> wait.call().path("expectedStart").equals(before.get("expectedStart")));
    }

    @Test
    @Soak
    void labelsAndAttributesSurviveARestartAndSparkHonoursThem() throws Exception {
        Cluster before = Cluster.local();
        String second = before.nodeIds().get(1);
        before.yarn("RMAdminCLI", "-addToClusterNodeLabels", "big,ssd(exclusive=false)")
                .succeeds();
        before.yarn("RMAdminCLI", "-replaceLabelsOnNode", second + "=big", "-failOnUnknownNodes")
                .succeeds();
        before.yarn("NodeAttributesCLI", "-add", "localhost:cuda=12,os=linux").succeeds();
        before.bobbin("partitions remove").args("ssd").succeeds();
        Disk.writeSettings(
                before.conf().resolve("capacity-scheduler.xml"),
                Map.of(ROOT + "queues", "default", ROOT + "default.accessible-node-labels.big.capacity", "100"));

        Cluster cluster = before.restarted();
        assertThat(cluster.bobbin("partitions").succeeds().stdout())
                .containsPattern("big +no +1 ")
                .doesNotContain("ssd");
        assertThat(cluster.yarn("NodeAttributesCLI", "-attributestonodes")
                        .succeeds()
                        .stdout())
                .containsPattern("rm.yarn.io/cuda[^/]*localhost\\s+12");
        assertThat(places(whereabouts(cluster, "-n", 2, "--label", "big", "--placement", "cuda=12")))
                .containsExactly("@" + second, "@" + second);

        Program spark = Clients.spark(
                        cluster, "client", SparkHosts.class, "spark.yarn.executor.nodeLabelExpression=big")
                .succeeds();
        assertThat(spark.stdout().lines())
                .filteredOn(line -> line.startsWith(SparkHosts.PREFIX))
                .containsExactly(SparkHosts.PREFIX + second);
    }

    @Test
    @Soak
    void nodesOfBothMakesReportTheirOwnPartitionsAndAttributes() throws Exception {
        for (Make make : Make.values()) {
            try (Cluster cluster = Cluster.ofDaemons(
                    Make.BOBBIN,
                    make,
                    Map.of(
                            "yarn.node-labels.enabled",
                            "true",
                            "yarn.node-labels.configuration-type",
                            "distributed",
                            "yarn.resourcemanager.placement-constraints.handler",
                            "scheduler"),
                    node -> node == 1
                            ? Map.of()
                            : Map.of(
                                    "yarn.nodemanager.node-labels.provider",
                                    "config",
                                    "yarn.nodemanager.node-labels.provider.configured-node-partition",
                                    "ssd",
                                    "yarn.nodemanager.node-attributes.provider",
                                    "config",
                                    "yarn.nodemanager.node-attributes.provider.configured-node-attributes",
                                    "cuda,STRING,12"))) {
                String second = "@" + cluster.nodeIds().get(1);
                assertThat(places(whereabouts(cluster, "-n", 2, "--placement", "nm.yarn.io/cuda=12")))
                        .as("%s", make)
                        .containsOnly(second);
                cluster.bobbin("partitions add").args("ssd").succeeds();
                assertThat(places(whereabouts(cluster, "--label", "ssd")))
                        .as("%s", make)
                        .containsExactly(second);
            }
        }
    }
}
