package dev.bobbin.itests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;

/** A MapReduce job and a Spark job that are held in the middle of their work. Neither retries anything. */
public final class HeldJobs {
    private final Optional<Cluster> cluster;
    private final Gates maps = new Gates();
    private final Gates executors = new Gates();
    private final Words words = new Words(2);
    private final Path digits = Workspace.folder("result").resolve("digits");
    private final Program mapReduce;
    private final Program spark;

    /** Returns when two executors and one map are held, and another map has left its output with its node. */
    public HeldJobs(Cluster cluster, String... sparkSettings) {
        this(Optional.of(cluster), cluster.conf(), UnaryOperator.identity(), sparkSettings);
    }

    /** For a cluster that this JVM has no client of. Its own clients are run as the function says. */
    public HeldJobs(Path conf, UnaryOperator<Command> asUser) {
        this(Optional.empty(), conf, asUser);
    }

    private HeldJobs(Optional<Cluster> cluster, Path conf, UnaryOperator<Command> asUser, String... sparkSettings) {
        this.cluster = cluster;
        mapReduce = asUser.apply(Clients.mapReduce(conf, ScriptedWordCount.class))
                .args(words.input().toUri(), words.output().toUri(), maps.script())
                .start();
        spark = asUser.apply(Clients.spark(conf, "cluster", SparkLastDigits.class, sparkSettings))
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
            client.exits(0);
            cluster.ifPresent(
                    known -> assertThat(known.awaitEnd(client.application()).getFinalApplicationStatus())
                            .isEqualTo(FinalApplicationStatus.SUCCEEDED));
        }
        words.assertCounted();
        assertThat(digits).hasContent("{0=1000, 1=2000, 4=2000, 5=1000, 6=2000, 9=2000}");
        assertThat(maps.starts()).isEqualTo(2);
        assertThat(executors.arrivals()).hasSize(2);
        // Each of the first stage's tasks.
        assertThat(executors.starts()).isEqualTo(4);
        // The master, two maps and two reduces.
        cluster.ifPresent(known -> known.aggregatedLogs(mapReduce.application(), 5));
    }
}
