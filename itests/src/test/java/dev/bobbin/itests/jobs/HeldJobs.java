package dev.bobbin.itests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;

/** A MapReduce job and a Spark job that are held in the middle of their work. Neither retries anything. */
public final class HeldJobs {
    private final Cluster cluster;
    private final Gates maps = new Gates();
    private final Gates executors = new Gates();
    private final Words words = new Words(2);
    private final Path digits = Workspace.folder("result").resolve("digits");
    private final Program mapReduce;
    private final Program spark;

    /** Returns when two executors and one map are held, and another map has left its output with its node. */
    public HeldJobs(Cluster cluster, String... sparkSettings) {
        this.cluster = cluster;
        mapReduce = Clients.mapReduce(cluster, ScriptedWordCount.class)
                .args(words.input().toUri(), words.output().toUri(), maps.script())
                .start();
        spark = Clients.spark(cluster, "cluster", SparkLastDigits.class, sparkSettings)
                .args(digits, executors.script())
                .start();
        mapReduce.awaitWhileAlive("both maps", () -> maps.arrivals().size() == 2);
        maps.open(maps.arrivals().get(0));
        mapReduce.awaitWhileAlive(
                "the first map's end", () -> (mapReduce.stdout() + mapReduce.stderr()).contains("map 50%"));
        spark.awaitWhileAlive("both executors", () -> executors.arrivals().size() == 2);
    }

    /** Lets them go on. They must succeed in the containers that they had, and with the right answers. */
    public void finish() {
        maps.openAll();
        executors.openAll();
        for (Program client : List.of(mapReduce, spark)) {
            assertThat(cluster.awaitEnd(client.exits(0).application()).getFinalApplicationStatus())
                    .isEqualTo(FinalApplicationStatus.SUCCEEDED);
        }
        words.assertCounted();
        assertThat(digits).hasContent("{0=1000, 1=2000, 4=2000, 5=1000, 6=2000, 9=2000}");
        assertThat(maps.arrivals()).hasSize(2);
        assertThat(executors.arrivals()).hasSize(2);
        // The master, two maps and two reduces.
        cluster.aggregatedLogs(mapReduce.application(), 5);
    }
}
