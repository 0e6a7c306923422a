package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.ZooKeeperServer;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rig.class)
class SiteToolsIT {
    private static JsonNode usage(Cluster cluster) throws Exception {
        return new Admin(cluster).get("usage?by=queue").get("lines");
    }

    @Test
    @Soak
    void editedQueuesAndTheRecordOfUseOutlastAFailover() throws Exception {
        Cluster cluster =
                Cluster.ofPair(ZooKeeperServer.start(), Map.of("yarn.scheduler.configuration.store.class", "zk"));
        assertThat(cluster.yarn("SchedConfCLI", "-add", "root.etl:capacity=30")
                        .exits(255)
                        .stderr())
                .contains("root.etl");
        cluster.yarn(
                        "SchedConfCLI",
                        "-add",
                        "root.etl:capacity=30",
                        "-update",
                        "root.default:capacity=70",
                        "-global",
                        "yarn.scheduler.capacity.maximum-applications=77")
                .succeeds();
        cluster.bobbin("run").args("--queue", "etl", "--", "sleep", "2").succeeds();
        ApplicationId job = cluster.newestApplication();
        long used = cluster.client()
                .getApplicationReport(job)
                .getApplicationResourceUsageReport()
                .getMemorySeconds();
        JsonNode before = usage(cluster);
        assertThat(before.at("/0/queue").asText()).isEqualTo("root.etl");
        assertThat(before.at("/0/seconds/memory-mb").asLong()).isPositive().isEqualTo(used);
        assertThat(cluster.daemons().get(0).stderr())
                .containsPattern("RMAppManager.ApplicationSummary: appId=" + job + ",.*,memorySeconds=" + used + ",");

        cluster.crash(
                0,
                command -> await("the other to take over")
                        .ignoreExceptionsInstanceOf(IOException.class)
                        .until(() -> cluster.aimedAt(1)
                                        .send(cluster.request("/ready"))
                                        .statusCode()
                                == 200));
        cluster.awaitNodes();

        assertThat(usage(cluster)).isEqualTo(before);
        assertThat(cluster.bobbin("usage")
                        .args("--by", "queue", "--csv")
                        .succeeds()
                        .stdout())
                .contains("\"root.etl\",1," + used + ",");
        assertThat(cluster.yarn("SchedConfCLI", "-getConf").succeeds().stdout())
                .contains("root.etl.capacity", "<value>77</value>");
        assertThat(new Admin(cluster).list("policies/history"))
                .anyMatch(event -> event.toString().contains("add root.etl"));
        assertThat(cluster.client().getRootQueueInfos().stream()
                        .mapToLong(queue -> queue.getQueueStatistics().getAvailableMemoryMB())
                        .sum())
                .isCloseTo(Cluster.NODES * 4096L, within(1L));
        cluster.yarn("SchedConfCLI", "-format").succeeds();
        assertThat(cluster.send(cluster.request("/jmx?qry=Hadoop:name=QueueMetrics,*"))
                        .body())
                .contains("q1=default")
                .doesNotContain("q1=etl");
    }
}
