package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.Gates;
import dev.bobbin.itests.jobs.LastNodeScheduler;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.jobs.ScriptedWordCount;
import dev.bobbin.itests.jobs.Words;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Caller;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** These tests change their cluster, so they do not use the shared one. */
@ExtendWith(Rig.class)
class PolicySwapIT {
    /** As it ends, a master interrupts its own allocator, which logs that with a stack trace if it was in a call. */
    private static final Pattern OWN_INTERRUPT =
            Pattern.compile("ERROR IN CONTACTING RM.*\\n.*Interrupted(IO)?Exception.*(\\n(\\t|Caused by: ).*)*");

    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.local();
    }

    @AfterAll
    static void stop() {
        Stream.ofNullable(cluster).forEach(Cluster::close);
    }

    /**
     * A node has room for one map. The first map holds one node throughout. The other node runs a new map under each
     * scheduler, for a request that was waiting when that scheduler took over.
     */
    @Test
    void theSchedulerIsSwappedThriceUnderAMapReduceJob() throws Exception {
        List<String> successors = List.of("fair", "fifo", "capacity");
        int maps = Cluster.NODES + successors.size();
        Words words = new Words(maps);
        Gates gates = new Gates();
        Program job = Clients.mapReduce(cluster, ScriptedWordCount.class)
                .args(
                        "-Dmapreduce.map.memory.mb=2560",
                        words.input().toUri(),
                        words.output().toUri(),
                        gates.script())
                .start();
        job.awaitWhileAlive("the first maps", () -> gates.arrivals().size() == Cluster.NODES);
        ApplicationId application = job.application();
        assertThat(schedulerInForce()).isEqualTo("capacity");

        try (Caller caller = new Caller(cluster)) {
            for (String successor : successors) {
                List<String> started = gates.arrivals();
                String newest = started.get(started.size() - 1);

                use(successor);

                assertThat(liveContainers(application)).hasSize(3).contains(started.get(0), newest);
                gates.open(newest);
                job.awaitWhileAlive(
                        "a map under " + successor, () -> gates.arrivals().size() > started.size());
                assertThat(schedulerInForce()).isEqualTo(successor);
            }
            assertThat(caller.rounds()).isPositive();
        }
        gates.arrivals().forEach(gates::open);

        job.exits(0);
        words.assertCounted();
        assertThat(gates.arrivals()).hasSize(maps);
        int containers = 1 + maps + Clients.REDUCES;
        String logs = cluster.aggregatedLogs(application, containers);
        assertThat(Cluster.aggregatedContainers(logs)).hasSize(containers);
        assertThat(OWN_INTERRUPT.matcher(logs).replaceFirst("").lines())
                .anyMatch(line -> line.contains("Final Stats"))
                .noneMatch(Pattern.compile("ERROR IN CONTACTING RM|out of sync|Retrying connect|RetryInvocationHandler")
                        .asPredicate());
    }

    @Test
    void aNewSchedulerIsInstalledUsedAndRemovedWithoutARestart() throws Exception {
        JsonNode startedOn = cluster.rest("info").requiredAt("/clusterInfo/startedOn");
        assertThat(plugins()).contains("capacity", "fair", "fifo").doesNotContain("last-node");
        assertThat(cluster.bobbin("policy use")
                        .args("scheduler", "last-node")
                        .exits(1)
                        .stderr())
                .contains("last-node");

        cluster.bobbin("plugin install")
                .args(SchedulerBundles.of(LastNodeScheduler.class, "1.0.0"))
                .succeeds();
        assertThat(plugins()).contains("last-node");
        assertThat(nodesOfAJob()).isEqualTo(cluster.nodeIds());

        use("last-node");
        assertThat(nodesOfAJob()).containsExactly(cluster.nodeIds().get(Cluster.NODES - 1));
        assertThat(cluster.bobbin("plugin remove").args("last-node").exits(1).stderr())
                .contains("last-node", "policy use");
        assertThat(schedulerInForce()).isEqualTo("last-node");

        use("capacity");
        cluster.bobbin("plugin remove").args("last-node").succeeds();
        assertThat(plugins()).doesNotContain("last-node");
        assertThat(nodesOfAJob()).isEqualTo(cluster.nodeIds());
        assertThat(cluster.rest("info").at("/clusterInfo/startedOn")).isEqualTo(startedOn);
    }

    private static void use(String scheduler) {
        cluster.bobbin("policy use").args("scheduler", scheduler).succeeds();
    }

    /** Also requires that the kernel has dropped no policy. */
    private static String schedulerInForce() throws Exception {
        JsonNode policies = new Admin(cluster).get("policies");
        assertThat(policies.required("failures")).isEmpty();
        return policies.required("scheduler").asText();
    }

    private static List<String> plugins() {
        return cluster.bobbin("plugin list").args("--json").succeeds().json().findValuesAsText("name");
    }

    private static List<String> liveContainers(ApplicationId application) throws Exception {
        return cluster.client().getContainers(ApplicationAttemptId.newInstance(application, 1)).stream()
                .map(container -> container.getContainerId().toString())
                .toList();
    }

    /** The nodes on which an application's four containers are granted, and run. */
    private static List<String> nodesOfAJob() throws Exception {
        Path nodes = Workspace.folder("nodes");
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            for (Container container :
                    Stream.generate(() -> master.obtain(128)).limit(4).toList()) {
                master.start(container, "touch " + nodes + "/$NM_HOST:$NM_PORT");
                assertThat(master.awaitEnd(container).getExitStatus()).isZero();
            }
        }
        return Disk.list(nodes).stream()
                .map(node -> node.getFileName().toString())
                .toList();
    }
}
