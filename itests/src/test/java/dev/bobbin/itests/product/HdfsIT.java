package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.ScriptedWordCount;
import dev.bobbin.itests.jobs.Words;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Ports;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Stock;
import dev.bobbin.itests.rig.Workspace;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rig.class)
class HdfsIT {
    @Test
    @Soak
    void aJobLocalisesFromHdfsAndItsLogsAreAggregatedThere() throws Exception {
        String address = startHdfs();
        Map<String, String> settings =
                Map.of("fs.defaultFS", address, "yarn.nodemanager.remote-app-log-dir", "/app-logs");
        Cluster cluster = Cluster.ofDaemons(Make.UNDER_TEST, Make.UNDER_TEST, settings);
        try (FileSystem hdfs = FileSystem.newInstance(URI.create(address), new Configuration())) {
            Path local = Workspace.folder("upload");
            Disk.write(local.resolve("note.txt"), "a file from HDFS\n");
            Disk.write(local.resolve("deep/down/note.txt"), "an archive from HDFS\n");
            new Command("tar", "tar")
                    .args("-czf", local.resolve("bundle.tar.gz"), "-C", local, "deep")
                    .succeeds();
            hdfs.copyFromLocalFile(
                    true, new org.apache.hadoop.fs.Path(local.toUri()), new org.apache.hadoop.fs.Path("/shared"));
            Path reader =
                    Disk.write(Workspace.folder("script").resolve("read.sh"), "cat file unpacked/deep/down/note.txt");
            Words words = new Words(1);

            ApplicationId application = Clients.mapReduce(cluster, ScriptedWordCount.class)
                    .args(
                            "-files",
                            address + "/shared/note.txt#file",
                            "-archives",
                            address + "/shared/bundle.tar.gz#unpacked")
                    .args(words.input().toUri(), words.output().toUri(), reader)
                    .succeeds()
                    .application();

            words.assertCounted();
            assertThat(cluster.aggregatedLogs(application, 2 + Clients.REDUCES))
                    .contains("a file from HDFS\nan archive from HDFS\n");
            assertThat(hdfs.globStatus(new org.apache.hadoop.fs.Path(
                            "/app-logs/*/bucket-logs-tfile/*/" + application + "/localhost_*")))
                    .isNotEmpty();
        }
    }

    /** Starts Hadoop's mini cluster, which the rig ends with the test, and returns its address. */
    private static String startHdfs() {
        Path folder = Workspace.folder("hdfs-data");
        Path ready = folder.resolve("ready.json");
        int port = Ports.block();
        Stock.java("hdfs", Stock.HDFS.classPath(folder))
                .args("-Dtest.build.data=" + folder, "org.apache.hadoop.test.MiniDFSClusterManager")
                .args("-format", "-nnport", port, "-httpport", port + 1, "-writeDetails", ready)
                .start()
                .awaitWhileAlive("HDFS to start", () -> Files.exists(ready));
        return "hdfs://localhost:" + port;
    }
}
