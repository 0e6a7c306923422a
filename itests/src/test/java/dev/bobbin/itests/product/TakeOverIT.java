package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.HeldJobs;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Kdc;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.MovingCluster;
import dev.bobbin.itests.rig.Ports;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Stock;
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
            // Hadoop's store still has live applications, but nothing has used it since the import.
            cluster.bobbin("check --daemon resourcemanager").succeeds();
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
    void inHdfsUnderKerberosWithTwoNameNodes() throws Exception {
        try (Kdc kdc = new Kdc()) {
            Map<String, String> settings = MovingCluster.kerberos(kdc);
            settings.putAll(startHdfs(kdc));
            settings.putAll(Map.of(
                    "yarn.resourcemanager.fs.state-store.uri", "hdfs://prod/yarn/state",
                    "yarn.node-labels.fs-store.root-dir", "hdfs://prod/yarn/labels",
                    "yarn.node-attribute.fs-store.root-dir", "hdfs://prod/yarn/attributes",
                    "yarn.scheduler.configuration.fs.path", "hdfs://prod/yarn/queues"));
            try (MovingCluster cluster = new MovingCluster("FileSystemRMStateStore", "fs", settings)) {
                cluster.logIn(kdc, "ann");
                cluster.start(Make.HADOOP);
                String before = cluster.chores("rmadmin -addToClusterNodeLabels gpu", "wait hadoops gpu", "describe");
                cluster.crash();
                // The queues that count are those in the store.
                Disk.writeSettings(
                        cluster.conf().resolve("capacity-scheduler.xml"),
                        Map.of(
                                "yarn.scheduler.capacity.root.queues", "stale",
                                "yarn.scheduler.capacity.root.stale.capacity", "100"));
                assertThat(cluster.bobbin("check").succeeds().stdout())
                        .contains("hdfs://prod/yarn/state/FSRMStateRoot: 1 live", "1 labels", "root.default")
                        .doesNotContain("root.stale");

                cluster.start(Make.BOBBIN);
                String after = cluster.chores(
                        awaiting(before),
                        "kill hadoops",
                        "rmadmin -addToClusterNodeLabels new",
                        "wait bobbins gpu",
                        "describe");
                cluster.stop();
                cluster.bobbin("store export").succeeds();
                cluster.start(Make.HADOOP);
                cluster.chores(awaiting(after));
            }
        }
    }

    /** Returns the settings of its clients. The rig ends it with the test. */
    private static Map<String, String> startHdfs(Kdc kdc) throws Exception {
        Path folder = Workspace.folder("hdfs");
        int port = Ports.block();
        String keytab = kdc.keytab("hdfs/localhost").toString();
        String principal = "hdfs/localhost@" + Kdc.REALM;
        Disk.writeSettings(folder.resolve("core-site.xml"), Map.of("hadoop.security.authentication", "kerberos"));
        Disk.writeSettings(
                folder.resolve("hdfs-site.xml"),
                Map.of(
                        "dfs.namenode.kerberos.principal", principal,
                        "dfs.namenode.keytab.file", keytab,
                        "dfs.datanode.kerberos.principal", principal,
                        "dfs.datanode.keytab.file", keytab,
                        "dfs.web.authentication.kerberos.principal", "HTTP/localhost@" + Kdc.REALM,
                        "dfs.block.access.token.enable", "true",
                        "ignore.secure.ports.for.testing", "true"));
        Path ready = folder.resolve("ready");
        Stock.java("hdfs", Stock.HDFS.classPath(folder))
                .args(kdc.jvmOption(), "-Dtest.build.data=" + folder)
                .args(Workspace.TEST_CLASSES.resolve("stock/TwoNameNodes.java"), port, ready)
                .start()
                .awaitWhileAlive("HDFS to start", () -> Files.exists(ready));
        return Map.of(
                "dfs.nameservices", "prod",
                "dfs.ha.namenodes.prod", "nn1,nn2",
                "dfs.namenode.rpc-address.prod.nn1", "localhost:" + port,
                "dfs.namenode.rpc-address.prod.nn2", "localhost:" + (port + 1),
                "dfs.client.failover.proxy.provider.prod",
                        "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider",
                "dfs.namenode.kerberos.principal", principal,
                "dfs.replication", "1");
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
            assertThat(cluster.bobbin("check --daemon resourcemanager").exits(1).stderr())
                    .contains("has run on its own store since");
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
