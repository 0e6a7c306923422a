package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.HeldJobs;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Kdc;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.MovingCluster;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Workspace;
import dev.bobbin.itests.rig.ZooKeeperServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Bobbin takes a running cluster over from Hadoop's ResourceManager, and hands it back, with each of Hadoop's stores. */
@Soak
@ExtendWith(Rig.class)
class TakeOverIT {
    private static final String MOST_APPLICATIONS = "yarn.scheduler.capacity.maximum-applications";

    @Test
    void inFilesUnderSparkAndMapReduceOnHadoopsNodes() throws Exception {
        try (MovingCluster cluster = new MovingCluster("FileSystemRMStateStore", "fs", Map.of())) {
            cluster.startNodes(Make.HADOOP, 2);
            cluster.start(Make.HADOOP);
            HeldJobs first = new HeldJobs(cluster.conf(), cluster::asUser);
            String before = workUnderHadoop(cluster);
            assertThat(before)
                    .containsPattern("scripted word count RUNNING")
                    .containsPattern("SparkLastDigits RUNNING");
            assertThat(cluster.bobbin("check").succeeds().stdout())
                    .contains("The first start imports", "4 live and 1 ended applications", "2 labels");
            cluster.crash();

            Map<Path, String> original = filesOf(cluster);
            cluster.start(Make.BOBBIN);
            cluster.chores(awaiting(before));
            first.finish();
            HeldJobs second = new HeldJobs(cluster.conf(), cluster::asUser);
            String after = workUnderBobbin(cluster);
            assertThat(cluster.bobbin("store export").exits(1).stderr()).contains("A ResourceManager is running");
            cluster.stop();
            assertThat(filesOf(cluster)).isEqualTo(original);

            goBack(cluster, after);
            second.finish();
        }
    }

    @Test
    void inZooKeeperUnderKerberosAndHighAvailability() throws Exception {
        try (Kdc kdc = new Kdc()) {
            Map<String, String> settings = MovingCluster.kerberos(kdc);
            settings.putAll(Map.of(
                    "yarn.resourcemanager.zk-address", ZooKeeperServer.start().address(),
                    "yarn.resourcemanager.ha.enabled", "true",
                    "yarn.resourcemanager.ha.rm-ids", "rm1,rm2",
                    "yarn.resourcemanager.ha.id", "rm1",
                    "yarn.resourcemanager.cluster-id", "test",
                    "yarn.resourcemanager.zk-appid-node.split-index", "2",
                    "yarn.resourcemanager.zk-delegation-token-node.split-index", "1"));
            try (MovingCluster cluster = new MovingCluster("ZKRMStateStore", "zk", settings)) {
                cluster.logIn(kdc, "ann");
                moveBothWays(cluster);
            }
        }
    }

    /** Hadoop's NodeManagers need its native library under Kerberos, so these are Bobbin's. */
    private static void moveBothWays(MovingCluster cluster) throws Exception {
        Path tokens = Workspace.folder("tokens");
        cluster.startNodes(Make.BOBBIN, 2);
        cluster.start(Make.HADOOP);
        HeldJobs first = new HeldJobs(cluster.conf(), cluster::asUser);
        String before = workUnderHadoop(cluster, "get-token " + tokens.resolve("hadoops"));
        cluster.stop();

        cluster.bobbin("resourcemanager").args("--keep-store", "zookeeper").succeeds();
        cluster.start(Make.BOBBIN);
        cluster.chores(
                awaiting(before), "use-token " + tokens.resolve("hadoops"), "get-token " + tokens.resolve("bobbins"));
        first.finish();
        HeldJobs second = new HeldJobs(cluster.conf(), cluster::asUser);
        String after = workUnderBobbin(cluster);
        cluster.crash();

        goBack(cluster, after, "use-token " + tokens.resolve("hadoops"), "use-token " + tokens.resolve("bobbins"));
        second.finish();
    }

    @Test
    void inLevelDbAgainAndAgain() throws Exception {
        try (MovingCluster cluster = new MovingCluster("LeveldbRMStateStore", "leveldb", Map.of())) {
            cluster.startNodes(Make.BOBBIN, 1);
            cluster.start(Make.HADOOP);
            String before = workUnderHadoop(cluster);
            assertThat(cluster.refusalOf(Make.BOBBIN)).contains("A ResourceManager is running");
            cluster.crash();

            Path current = cluster.hadoopFolder().resolve("yarn/system/rmstore/yarn-rm-state/CURRENT");
            String intact = Disk.read(current);
            Disk.write(current, intact.substring(0, 5));
            assertThat(cluster.bobbin("check").exits(1).stderr()).contains("yarn-rm-state is of no use");
            assertThat(cluster.refusalOf(Make.BOBBIN))
                    .contains("yarn-rm-state is of no use", "Nothing in it has been changed");
            Disk.write(current, intact);

            Map<Path, String> original = filesOf(cluster);
            cluster.start(Make.BOBBIN);
            cluster.chores(awaiting(before));
            String after = workUnderBobbin(cluster);
            cluster.stop();
            assertThat(filesOf(cluster)).isEqualTo(original);
            goBack(cluster, after);

            String later =
                    cluster.chores("kill bobbins", "run later", "rmadmin -removeFromClusterNodeLabels new", "describe");
            cluster.stop();
            cluster.start(Make.BOBBIN);
            cluster.chores(awaiting(later));
            cluster.crash();

            // Hadoop is started without an export, as it would be in an emergency.
            cluster.start(Make.HADOOP);
            String last = cluster.chores(awaiting(later), "run last", "describe");
            cluster.stop();
            assertThat(cluster.refusalOf(Make.BOBBIN))
                    .contains("has run on its own store since", "bobbin store import");
            assertThat(cluster.bobbin("store export").exits(1).stderr()).contains("has run on its own store since");
            cluster.bobbin("store import").succeeds();
            cluster.start(Make.BOBBIN);
            cluster.chores(awaiting(last));
        }
    }

    /** Leaves a label and an attribute of each kind of edit, and an application in each state. Returns the description. */
    static String workUnderHadoop(MovingCluster cluster, String... more) throws Exception {
        cluster.configure(MOST_APPLICATIONS, "777");
        List<String> chores = new ArrayList<>(List.of(
                "rmadmin -addToClusterNodeLabels gpu,ssd(exclusive=false),gone",
                "rmadmin -replaceLabelsOnNode far=ssd",
                "rmadmin -replaceLabelsOnNode far:1=gpu",
                "rmadmin -removeFromClusterNodeLabels gone",
                "nodeattributes -replace far:os=linux",
                "nodeattributes -add localhost:java=17,old=yes",
                "nodeattributes -remove localhost:old",
                "fail failed",
                "run hadoops",
                "wait waiting gpu"));
        chores.addAll(List.of(more));
        chores.add("describe");
        String description = cluster.chores(chores.toArray(String[]::new));
        assertThat(description)
                .contains("label ssd false", "attribute localhost java=17", "failed FAILED", "hadoops ACCEPTED");
        return description;
    }

    private static String workUnderBobbin(MovingCluster cluster) throws Exception {
        assertThat(cluster.send("GET", "scheduler-conf", "").body()).contains("\"777\"");
        assertThat(cluster.send("GET", "get-node-to-labels", "").body())
                .containsPattern("far:0.*?ssd")
                .containsPattern("far:1.*?gpu");
        cluster.configure(MOST_APPLICATIONS, "888");
        String description = cluster.chores(
                "kill hadoops",
                "run bobbins",
                "rmadmin -addToClusterNodeLabels new",
                "rmadmin -removeFromClusterNodeLabels ssd",
                "nodeattributes -replace localhost:java=21",
                "describe");
        assertThat(description)
                .contains("label new true", "attribute localhost java=21", "hadoops KILLED", "container_e");
        return description;
    }

    private static void goBack(MovingCluster cluster, String description, String... more) throws Exception {
        assertThat(cluster.bobbin("store export").succeeds().stdout())
                .contains("live and", "Start Hadoop's ResourceManager");
        cluster.start(Make.HADOOP);
        cluster.chores(
                Stream.concat(Stream.of(awaiting(description)), Stream.of(more)).toArray(String[]::new));
        assertThat(cluster.send("GET", "scheduler-conf", "").body()).contains("\"888\"");
        assertThat(cluster.send("GET", "get-node-to-labels", "").body())
                .containsPattern("far:1.*?gpu")
                .doesNotContain("ssd");
    }

    /** The chore that waits for the same applications, attempts, containers, nodes, labels and attributes. */
    private static String awaiting(String description) {
        return "await " + Disk.write(Workspace.folder("description").resolve("expected"), description);
    }

    private static Map<Path, String> filesOf(MovingCluster cluster) throws IOException {
        Map<Path, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(cluster.hadoopFolder())) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                if (cluster.hadoopFolder().relativize(file).toString().matches("(yarn/system/|node-).*")) {
                    files.put(file, Files.getLastModifiedTime(file) + " " + Arrays.hashCode(Files.readAllBytes(file)));
                }
            }
        }
        assertThat(files).isNotEmpty();
        return files;
    }
}
