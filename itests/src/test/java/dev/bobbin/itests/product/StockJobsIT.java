package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.SparkLastDigits;
import dev.bobbin.itests.jobs.Words;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rig.class)
class StockJobsIT {
    private final Cluster cluster;

    StockJobsIT(Cluster cluster) {
        this.cluster = cluster;
    }

    @Test
    void mapReduceCountsWords() {
        Words words = new Words(2);

        assertSucceeds(Clients.wordCount(cluster, words), "MAPREDUCE");

        words.assertCounted();
    }

    @Test
    void tezCountsWords() {
        Words words = new Words(2);

        assertSucceeds(Clients.tez(cluster, words), "TEZ");

        words.assertCounted();
    }

    @Test
    void sparkInClientMode() {
        assertSparkReducesByKey("client");
    }

    @Test
    @Soak
    void sparkInClusterMode() {
        assertSparkReducesByKey("cluster");
    }

    private void assertSparkReducesByKey(String deployMode) {
        Path result = Workspace.folder("result").resolve("digits");

        assertSucceeds(Clients.spark(cluster, deployMode, SparkLastDigits.class).args(result), "SPARK");

        assertThat(result).hasContent("{0=1000, 1=2000, 4=2000, 5=1000, 6=2000, 9=2000}");
    }

    @Test
    void distributedShellRunsOnBothNodesAndYarnLogsReadsItsOutput() {
        // Each container waits for the other, and no node has room for both.
        Path script =
                Disk.write(Workspace.folder("script").resolve("answer.sh"), """
                echo "$NM_HOST:$NM_PORT makes it $((6 * FACTOR))"
                echo "a complaint from $CONTAINER_ID" >&2
                cd %s && touch $CONTAINER_ID
                until [ $(ls | wc -l) = 2 ]; do sleep 0.1; done
                """.formatted(Workspace.folder("meeting")));

        ApplicationId application = assertSucceeds(
                Clients.distributedShell(cluster)
                        .args(
                                "-shell_command",
                                "bash " + script,
                                "-shell_env",
                                "FACTOR=7",
                                "-num_containers",
                                2,
                                "-container_memory",
                                3072),
                "YARN");

        String logs = cluster.aggregatedLogs(application, 3);
        assertThat(logs).contains("Application completed. Signalling finished to RM");
        assertThat(logs.lines())
                .filteredOn(line -> line.startsWith("a complaint from container_"))
                .hasSize(2);
        cluster.nodeIds().forEach(node -> assertThat(logs.lines()).contains(node + " makes it 42"));
    }

    private ApplicationId assertSucceeds(Command client, String type) {
        ApplicationId application = client.succeeds().application();
        assertThat(cluster.awaitEnd(application)).satisfies(report -> {
            assertThat(report.getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.SUCCEEDED);
            assertThat(report.getApplicationType()).isEqualTo(type);
        });
        return application;
    }
}
