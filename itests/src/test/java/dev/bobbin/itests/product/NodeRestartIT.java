package dev.bobbin.itests.product;

import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.HeldJobs;
import dev.bobbin.itests.jobs.SparkShuffle;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Ports;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Stock;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rig.class)
@Soak
class NodeRestartIT {
    private static final String SERVICES = "yarn.nodemanager.aux-services";

    /** One map's output waits on a node, and Spark's executors registered with the first node's service when they started. */
    @Test
    void jobsThatShuffleOutliveSigtermToBothNodes() throws Exception {
        int port = Ports.block();
        String classPath = Clients.jarOf(SparkShuffle.class) + ":" + String.join(":", Stock.SPARK.jars());
        Cluster cluster = Cluster.ofDaemons(
                Make.BOBBIN,
                Make.BOBBIN,
                Cluster.PATIENT,
                node -> Map.of(
                        "yarn.nodemanager.recovery.supervised",
                        " ",
                        SERVICES,
                        "mapreduce_shuffle,spark_shuffle",
                        SERVICES + ".spark_shuffle.class",
                        SparkShuffle.class.getName(),
                        SERVICES + ".spark_shuffle.classpath",
                        classPath,
                        SparkShuffle.PORT,
                        "" + (port + node - 1)));
        HeldJobs jobs;
        try {
            jobs = new HeldJobs(
                    cluster,
                    "spark.shuffle.service.enabled=true",
                    SparkShuffle.PORT + "=" + port,
                    "spark.shuffle.readHostLocalDisk=false",
                    "spark.stage.maxConsecutiveAttempts=1");
        } finally {
            for (int node = 1; node <= Cluster.NODES; node++) {
                restartUnsupervised(cluster, node);
            }
        }
        for (Program node : cluster.daemons().subList(1, 3)) {
            node.awaitWhileAlive("its registration", () -> node.stderr().contains("Registered"));
        }

        jobs.finish();
    }

    /** So that the end of the test leaves no container behind. */
    private static void restartUnsupervised(Cluster cluster, int node) {
        Program daemon = cluster.daemons().get(node);
        daemon.terminate();
        daemon.status();
        Path file = cluster.conf().resolveSibling("node" + node + "/conf/node-resources.xml");
        Disk.writeSettings(file, Map.of("yarn.nodemanager.recovery.supervised", "false"));
        cluster.crash(node);
    }
}
