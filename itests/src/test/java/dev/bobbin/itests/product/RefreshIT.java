package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Applications;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** An operator changes a running cluster with an editor and Hadoop's {@code yarn} command. */
@ExtendWith(Rig.class)
@Soak
class RefreshIT {
    private static final String ROOT = "yarn.scheduler.capacity.root.";
    private static final String LICENCE = "com.acme/licence";

    @Test
    void queuesAndTypesChangeUnderARunningContainer() throws Exception {
        Cluster cluster = Cluster.ofDaemons(Make.BOBBIN, Make.BOBBIN, Map.of());
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            Container container = master.obtain(512);
            master.start(container, "sleep 600");
            int node = cluster.nodeIds().indexOf(container.getNodeId().toString()) + 1;
            Disk.writeSettings(
                    cluster.conf().resolveSibling("node" + node + "/conf/node-resources.xml"),
                    Map.of("yarn.resource-types", LICENCE, "yarn.nodemanager.resource-type." + LICENCE, "3"));

            divide(cluster, "60", "40");
            refreshQueues(cluster).succeeds();
            assertThat(cluster.client().getQueueInfo("batch").getCapacity()).isCloseTo(0.4f, within(0.001f));

            divide(cluster, "60", "60");
            assertThat(refreshQueues(cluster).exits(255).stderr())
                    .contains("capacity-scheduler.xml", "default", "batch", "120")
                    .doesNotContain("\tat ");
            assertThat(cluster.client().getQueueInfo("batch").getCapacity()).isCloseTo(0.4f, within(0.001f));

            cluster.yarn("ApplicationCLI")
                    .args("application", "-appId", master.id(), "-changeQueue", "batch")
                    .succeeds();
            assertThat(cluster.client().getApplicationReport(master.id()).getQueue())
                    .isEqualTo("root.batch");

            aDryRunOfARenameChangesNothing(cluster);

            Program nodeManager = cluster.daemons().get(node);
            nodeManager.awaitWhileAlive("a warning", () -> nodeManager.stderr().contains("nobody can ask for"));
            assertThat(cluster.yarn("NodeCLI")
                            .args("-status", container.getNodeId())
                            .succeeds()
                            .stdout())
                    .contains("Offers " + LICENCE);

            Disk.writeSettings(
                    cluster.conf().resolve("resource-types.xml"),
                    Map.of("yarn.resource-types", LICENCE, "bobbin.policy.scheduler", "fair"));
            refreshQueues(cluster).succeeds();
            await("the node's licences")
                    .until(() -> cluster.rest("metrics")
                                    .at("/clusterMetrics/totalClusterResourcesAcrossPartition")
                                    .at("/resourceInformations/resourceInformation/2/value")
                                    .asInt()
                            == 3);

            Disk.write(
                    cluster.conf().resolve("fair-scheduler.xml"),
                    "<allocations><queue name='batch'/><queue name='late'/></allocations>");
            await("the queue in Fair's new file").until(() -> cluster.client().getQueueInfo("late") != null);
            assertThat(cluster.client().getContainerReport(container.getId()).getAssignedNode())
                    .isEqualTo(container.getNodeId());
            assertThat(cluster.daemons().get(0).stderr()).doesNotContain(" ERROR ", "\tat ");
        }
        aLeafTurnedParentKeepsItsMaximumAcrossACrash(cluster);
    }

    private static void aDryRunOfARenameChangesNothing(Cluster cluster) throws Exception {
        Disk.writeSettings(
                cluster.conf().resolve("capacity-scheduler.xml"),
                Map.of(
                        ROOT + "queues",
                        "default,renamed",
                        ROOT + "default.capacity",
                        "60",
                        ROOT + "renamed.capacity",
                        "40"));
        assertThat(cluster.bobbin("refresh --dry-run").succeeds().stdout())
                .containsPattern("root.batch +\\d+/\\d+ -> none")
                .containsPattern("root.renamed +none -> \\d+")
                .containsPattern("APPLICATIONS\\s+root.batch +1")
                .containsPattern("root.renamed.capacity +unset +'40'")
                .doesNotContain("root.default");
        assertThat(cluster.client().getQueueInfo("renamed")).isNull();
        divide(cluster, "60", "40");
    }

    private static void aLeafTurnedParentKeepsItsMaximumAcrossACrash(Cluster cluster) throws Exception {
        Admin admin = new Admin(cluster);
        Path file = cluster.conf().resolve("fair-scheduler.xml");
        Disk.write(file, "<allocations><queue name='late'><maxResources>25%</maxResources></queue></allocations>");
        admin.refresh();
        ApplicationSubmissionContext submission = Applications.submission(cluster, "sleep 600");
        submission.setQueue("late");
        cluster.client().submitApplication(submission);

        Disk.write(file, "<allocations><queue name='late'><queue name='later'/></queue></allocations>");
        admin.refresh();
        cluster.crash(0);
        cluster.awaitNodes();

        List<JsonNode> queues = admin.list("queues");
        assertThat(queues)
                .filteredOn(queue -> queue.required("path").asText().equals("root.late"))
                .map(queue -> queue.required("state").asText() + " " + queue.required("applications"))
                .containsExactlyInAnyOrder("RUNNING 0", "DRAINING 1");
        assertThat(queues)
                .filteredOn(queue -> queue.required("state").asText().equals("DRAINING"))
                .singleElement()
                .extracting(queue -> queue.requiredAt("/maximum/memory-mb").asLong())
                .isEqualTo(queues.get(0).requiredAt("/maximum/memory-mb").asLong() / 4);
        assertThat(cluster.send(cluster.request("/metrics")).body())
                .contains("bobbin_queue_applications{queue=\"root.late\"} 1.0");
        assertThat(cluster.rest("scheduler").findValuesAsText("queueName"))
                .containsExactly("root", "root.late", "root.late.later");
    }

    private static void divide(Cluster cluster, String first, String second) {
        Disk.writeSettings(
                cluster.conf().resolve("capacity-scheduler.xml"),
                Map.of(
                        ROOT + "queues",
                        "default,batch",
                        ROOT + "default.capacity",
                        first,
                        ROOT + "batch.capacity",
                        second));
    }

    private static Command refreshQueues(Cluster cluster) {
        return cluster.yarn("RMAdminCLI").args("-refreshQueues");
    }
}
