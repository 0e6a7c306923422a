package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.SparkLastDigits;
import dev.bobbin.itests.jobs.Words;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The scheduler {@code backfill} with real jobs, on two nodes of 4 GB. */
@ExtendWith(Rig.class)
class BackfillIT {
    private final Path events = Workspace.folder("events").resolve("log");

    /** Each container notes its job's name, and then stays until a file of that name appears beside the log. */
    private Program job(Cluster cluster, String name, Object... options) {
        String script = "echo $0 >> \"$1\"; until [ -e \"$1.$0\" ]; do sleep 0.1; done";
        return cluster.bobbin("run")
                .args("--resources", "memory-mb=3Gi")
                .args(options)
                .args("--", "sh", "-c", script, name, events)
                .start();
    }

    private void end(String name, Program job) {
        Disk.write(events.resolveSibling("log." + name), "");
        job.exits(0);
    }

    private List<String> started() {
        return Disk.read(events).lines().toList();
    }

    @Test
    @Soak
    void shortAndStockJobsOvertakeAWaitingGangAndALongOneDoesNot() throws Exception {
        Disk.write(events, "");
        Cluster cluster = Cluster.local();
        Admin admin = new Admin(cluster);
        admin.use("scheduler", "backfill");
        Program resident = job(cluster, "resident", "--estimate", "3h");
        resident.awaitWhileAlive("its start", () -> started().contains("resident"));
        Program gang = job(cluster, "gang", "-n", 2, "--require-same", "rack", "--estimate", "1m");
        gang.awaitWhileAlive("a hold", () -> gang.stderr().contains("expects a start at"));
        ApplicationId gangId = cluster.newestApplication();
        Program slow = job(cluster, "slow", "--estimate", "1d");
        slow.awaitWhileAlive("its wait", () -> slow.stderr().contains("is held for " + gangId));

        Program brief = job(cluster, "brief", "--estimate", "30m");
        brief.awaitWhileAlive("its start", () -> started().contains("brief"));
        assertThat(cluster.bobbin("explain").args(gangId).succeeds().stdout())
                .containsPattern("on 2 nodes, and expects a start at .* \\(in 2h5");
        end("brief", brief);
        Words words = new Words(2);
        Clients.wordCount(cluster, words).succeeds();
        words.assertCounted();
        Path digits = Workspace.folder("result").resolve("digits");
        Clients.spark(cluster, "client", SparkLastDigits.class).args(digits).succeeds();
        assertThat(digits).content().startsWith("{0=1000");

        end("resident", resident);
        end("gang", gang);
        end("slow", slow);
        assertThat(started()).containsExactly("resident", "brief", "gang", "gang", "slow");
        assertThat(admin.scheduler()).isEqualTo("backfill");

        assertThat(cluster.bobbin("run")
                        .args("-n", 3, "--require-same", "node", "--", "sh", "-c", "echo $NM_PORT")
                        .succeeds()
                        .stdout()
                        .lines()
                        .map(line -> line.replaceFirst("^\\[\\d+] ", ""))
                        .distinct())
                .hasSize(1);
        assertThat(cluster.bobbin("run")
                        .args("--estimate", "30", "--", "true")
                        .exits(2)
                        .stderr())
                .contains("In --estimate, '30' is not a length of time");
    }
}
