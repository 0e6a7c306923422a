package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.ManagerPair;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Workspace;
import dev.bobbin.itests.rig.ZooKeeperServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a version of Bobbin has stored, every later one opens. The files under {@code formats} are never made anew. */
@ExtendWith(Rig.class)
class StoredFormatsIT {
    private static final long CLUSTER = 1798312180212L;
    private static final Map<String, String> AT_ONCE = new HashMap<>(Cluster.PATIENT);

    static {
        AT_ONCE.put("yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", "0");
    }

    /** Both daemons were killed. One application had ended, one waited for a label, and one ran a container. */
    @Test
    void formatOneOpensWhole() throws Exception {
        Map<String, String> settings = new HashMap<>(AT_ONCE);
        settings.put("yarn.resource-types", "com.example/licence");
        Cluster cluster = Cluster.ofDaemons(Make.BOBBIN, Make.BOBBIN, settings);
        cluster.crash(1, node -> {
            replace(cluster.state().resolveSibling("node1/local/bobbin-store"), "formats/1/node");
            cluster.crash(0, manager -> replace(cluster.state(), "formats/1/resourcemanager"));
        });
        cluster.awaitNodes();

        assertThat(cluster.client().getApplications())
                .extracting(
                        report -> report.getApplicationId().toString(),
                        ApplicationReport::getName,
                        ApplicationReport::getYarnApplicationState)
                .containsExactly(
                        tuple(id(1).toString(), "test", YarnApplicationState.FINISHED),
                        tuple(id(2).toString(), "waits for a label", YarnApplicationState.ACCEPTED),
                        tuple(id(3).toString(), "test", YarnApplicationState.RUNNING));
        Admin admin = new Admin(cluster);
        assertThat(admin.scheduler()).isEqualTo("fair");
        assertThat(admin.list("policies/history"))
                .map(event -> event.get("reason").asText())
                .contains("shares by weight");
        Program node = cluster.daemons().get(1);
        node.awaitWhileAlive(
                "word of the stored container",
                () -> node.stderr().contains("container_" + CLUSTER + "_0003_01_000001 ended with status -100"));

        cluster.bobbin("partitions assign")
                .args("fast", cluster.nodeIds().get(1))
                .succeeds();
        ApplicationReport ended = cluster.awaitEnd(id(2));
        assertThat(ended.getApplicationTags()).containsExactly("nightly");
        assertThat(ended.getDiagnostics()).contains("exit code 7");
        assertThat(cluster.client()
                        .getApplicationAttemptReport(ended.getCurrentApplicationAttemptId())
                        .getAMContainerId())
                .asString()
                .startsWith("container_e01_");
    }

    @Soak
    @Test
    void formatTwoOpensWhole() throws Exception {
        assertOpensWhole(2);
    }

    @Test
    void formatThreeOpensWhole() throws Exception {
        assertOpensWhole(3);
    }

    @Test
    void formatFourOpensWhole() throws Exception {
        assertOpensWhole(4);
    }

    private static void assertOpensWhole(int format) throws Exception {
        Cluster cluster = Cluster.ofOneNode(AT_ONCE);
        cluster.crash(0, manager -> replace(cluster.state(), "formats/" + format + "/resourcemanager"));
        cluster.awaitNodes();

        assertHasWhatWasStored(cluster);
    }

    @Soak
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void aStoreInZooKeeperOpensWhole(int format) throws Exception {
        Path data = Workspace.folder("zookeeper-data");
        replace(data, "formats/" + format + "/zookeeper/data");
        ZooKeeperServer zooKeeper = ZooKeeperServer.start(data);
        Cluster cluster = Cluster.ofOneNode(AT_ONCE);
        cluster.daemons().get(0).terminate();
        cluster.daemons().get(0).status();
        replace(cluster.state(), "formats/" + format + "/zookeeper/state");
        String token = new Admin(cluster).token();

        SharedStoreIT.restart(cluster, new ManagerPair(cluster, zooKeeper, AT_ONCE).manager(1));

        assertThat(new Admin(cluster).token()).isEqualTo(token);
        assertHasWhatWasStored(cluster);
    }

    /** What {@link FormatFixtures} puts in a store. */
    private static void assertHasWhatWasStored(Cluster cluster) throws Exception {
        List<ApplicationReport> applications = cluster.client().getApplications();
        assertThat(applications).map(ApplicationReport::getName).containsExactly("killed", "waits for a label", "runs");
        assertThat(applications.get(0).getYarnApplicationState()).isEqualTo(YarnApplicationState.KILLED);
        assertThat(new Admin(cluster).scheduler()).isEqualTo("last-node");

        cluster.bobbin("partitions assign")
                .args("fast", cluster.nodeIds().get(0))
                .succeeds();
        assertThat(cluster.awaitEnd(applications.get(1).getApplicationId()).getDiagnostics())
                .contains("exit code 7");
    }

    private static ApplicationId id(int sequence) {
        return ApplicationId.newInstance(CLUSTER, sequence);
    }

    private static void replace(Path folder, String fixture) {
        new Command("restore", "sh")
                .args(
                        "-c",
                        "rm -rf \"$1\" && cp -r \"$0\" \"$1\" && chmod -R go= \"$1\"",
                        Workspace.TEST_CLASSES.resolve(fixture),
                        folder)
                .succeeds();
    }
}
