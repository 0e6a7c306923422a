package dev.bobbin.itests.product;

import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Kdc;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.MovingCluster;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Stock;
import dev.bobbin.itests.rig.Workspace;
import dev.bobbin.itests.rig.ZooKeeperServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Is no test: it has Hadoop's ResourceManager write the stores that the module {@code hadoop-resourcemanager} keeps for its tests, and packs them in
 * {@code itests/target/formats}. It runs only if it is named with {@code -Dit.test}.
 */
@ExtendWith(Rig.class)
class StockStoreFixtures {
    @ParameterizedTest
    @CsvSource({"FileSystemRMStateStore, fs", "LeveldbRMStateStore, leveldb", "ZKRMStateStore, zk"})
    void write(String stateStore, String queueStore) throws Exception {
        Optional<String> zooKeeper = Optional.of(queueStore)
                .filter("zk"::equals)
                .map(unused -> ZooKeeperServer.start().address());
        Path archive = Files.createDirectories(Workspace.MODULE.resolve("target/formats"))
                .resolve(queueStore + ".zip");
        try (Kdc kdc = new Kdc()) {
            Map<String, String> settings = MovingCluster.kerberos(kdc);
            zooKeeper.ifPresent(address -> settings.put("hadoop.zk.address", address));
            try (MovingCluster cluster = new MovingCluster(stateStore, queueStore, settings);
                    ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
                cluster.logIn(kdc, "ann");
                fill(cluster);
                zooKeeper.ifPresent(address -> Stock.java("dump", Stock.SERVER.classPath(cluster.conf()))
                        .args(
                                Workspace.TEST_CLASSES.resolve("stock/DumpZnodes.java"),
                                address,
                                cluster.hadoopFolder().resolve("znodes"))
                        .succeeds());
                addFiles(cluster.hadoopFolder(), zip);
            }
        }
    }

    /** With a restart, so that there are mirrors beside the logs, tables in LevelDB, and names that are split in two ways. */
    private static void fill(MovingCluster cluster) throws Exception {
        String token = "get-token " + Workspace.folder("token").resolve("token");
        cluster.startNodes(Make.BOBBIN, 1);
        cluster.start(Make.HADOOP);
        cluster.chores(
                "rmadmin -addToClusterNodeLabels early",
                "nodeattributes -add far:early=yes",
                "run killed",
                "kill killed",
                token);
        cluster.stop();
        Path site = cluster.conf().resolve("yarn-site.xml");
        String split = "<property name='yarn.resourcemanager.zk-%s-node.split-index' value='%d'/>";
        Disk.write(
                site,
                Disk.read(site)
                        .replace(
                                "</configuration>",
                                split.formatted("appid", 2) + split.formatted("delegation-token", 1)
                                        + "</configuration>"));
        cluster.start(Make.HADOOP);
        TakeOverIT.workUnderHadoop(cluster, token);
        cluster.stop();
    }

    private static void addFiles(Path folder, ZipOutputStream zip) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                if (!file.getFileName().toString().startsWith("LOG")) {
                    zip.putNextEntry(new ZipEntry(folder.relativize(file).toString()));
                    Files.copy(file, zip);
                }
            }
        }
    }
}
