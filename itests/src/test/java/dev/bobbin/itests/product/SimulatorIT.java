package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.jobs.HeavyScheduler;
import dev.bobbin.itests.jobs.OverfillingScheduler;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rig.class)
class SimulatorIT {
    private final Path folder = Workspace.folder("simulation");

    private static Command simulate(Object... options) {
        return Distribution.bobbin("simulate").args(options);
    }

    private Path file(String name, String text) {
        return Disk.write(folder.resolve(name), text);
    }

    @Test
    void aReplayHasTheTimesThatCanBeWorkedOutByHand() {
        // Beside the master there is room for two maps at a time, so four take 20 s. The reduce follows.
        Path trace = file("trace.json", """
                {"rack": "r", "nodes": [{"node": "n", "resource.memory-mb": 3072}]}
                {"job.tasks": [{"count": 4, "container.duration.ms": 10000}, {"container.type": "reduce", "container.duration.ms": 5000}]}
                {"job.start.ms": 100000, "am.type": "unmanaged", "job.tasks": [{"container.memory-mb": 9999, "container.duration.ms": 1}]}
                """);
        Program run = simulate("--workload", trace, "--scheduler", "capacity,fair,fifo", "--json")
                .succeeds();

        assertThat(run.json()).hasSize(3).allSatisfy(result -> {
            assertThat(result.get("meanCompletionSeconds").asDouble()).isEqualTo(25);
            assertThat(result.get("meanWaitSeconds").asDouble()).isEqualTo(4);
            assertThat(result.get("memoryPercent").asDouble()).isCloseTo(100 * (3 * 20 + 2 * 5) / 75.0, within(1e-6));
            assertThat(result.get("left").asInt()).isOne();
        });
        assertThat(run.stderr()).contains("Some work was refused");
    }

    @Test
    void preemptedWorkRunsAgain() {
        file(
                "conf/yarn-site.xml",
                "<configuration><property><name>yarn.scheduler.fair.preemption</name><value>true</value></property></configuration>");
        file(
                "conf/fair-scheduler.xml",
                "<allocations><defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout></allocations>");
        Path trace = file("trace.json", """
                {"num.nodes": 1}
                {"am.type": "unmanaged", "job.queue.name": "hog", "job.tasks": [{"count": 10, "container.duration.ms": 900000}]}
                {"am.type": "unmanaged", "job.queue.name": "late", "job.start.ms": 9000, "job.tasks": [{"container.duration.ms": 1000}]}
                """);
        JsonNode result = simulate(
                        "--workload", trace, "--conf", folder.resolve("conf"), "--scheduler", "fair", "--json")
                .succeeds()
                .json()
                .get(0);
        assertThat(result.get("preemptions").asInt()).isOne();
        assertThat(result.get("containers").asInt()).isEqualTo(11);
    }

    @Soak
    @Test
    void theSameSeedGivesTheSameReportAndAJarJoinsTheComparison() {
        Path jar = SchedulerBundles.of(HeavyScheduler.class, "1.0.0");
        List<String> reports = Stream.of(7, 7, 8)
                .map(seed -> {
                    assertThat(simulate(
                                            "--generate",
                                            40,
                                            "--seed",
                                            seed,
                                            "--scheduler",
                                            "fair",
                                            "--plugin",
                                            jar,
                                            "--report",
                                            folder.resolve("out.html"))
                                    .succeeds()
                                    .stdout())
                            .contains("\nfair ", "\n" + new HeavyScheduler().name() + " ");
                    return Disk.read(folder.resolve("out.html"));
                })
                .toList();
        assertThat(reports.get(0))
                .contains("Waiting containers")
                .isEqualTo(reports.get(1))
                .isNotEqualTo(reports.get(2));
    }

    @Test
    void aFillSharesGpusAndDropsWhatFitsNowhere() {
        Path nodes =
                file("nodes.csv", "sn,cpu_milli,memory_mib,gpu,model\nbig,8000,9000,4,V100\nsmall,1000,9000,1,T4\n");
        Path tasks = file("tasks.csv", """
                name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec
                half,1500,0,1,600,
                pair,1500,100,2,1000,
                rest,1500,100,1,400,
                late,1500,100,2,1000,
                picky,100,100,1,1000,T4
                =plain,3500,100,0,0,
                vast,99000,100,0,0,
                """);
        JsonNode result = simulate(
                        "--nodes",
                        nodes,
                        "--workload",
                        tasks,
                        "--fill",
                        "--placements",
                        folder.resolve("out.csv"),
                        "--json")
                .succeeds()
                .json()
                .get(0);

        assertThat(Disk.read(folder.resolve("out.csv")).lines())
                .containsExactly(
                        "task,node,gpus", "half,big,0", "pair,big,1|2", "rest,big,0", "picky,small,0", "'=plain,big,");
        assertThat(result.get("gpuPercent").asDouble()).isEqualTo(80);
    }

    @Soak
    @Test
    void aSnapshotOfALiveClusterIsReplayed() throws Exception {
        Cluster cluster = Cluster.local();
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            master.obtain(4096);
            master.obtain(4096);
            master.ask(2048, 3);
            cluster.bobbin("snapshot").args(folder.resolve("now.json")).succeeds();
        }
        JsonNode result = simulate("--workload", folder.resolve("now.json"), "--conf", cluster.conf(), "--json")
                .succeeds()
                .json()
                .get(0);
        assertThat(result.get("containers").asInt()).isEqualTo(5);
        assertThat(result.get("wait95Seconds").asDouble()).isGreaterThanOrEqualTo(60);
    }

    @Test
    void aPolicyThatFailsGetsNoFigures() {
        Program run = simulate("--generate", 40, "--plugin", SchedulerBundles.of(OverfillingScheduler.class, "1.0.0"))
                .exits(1);
        assertThat(run.stderr()).contains("overfilling kept proposing the impossible");
        assertThat(run.stdout()).isEmpty();
    }

    @Test
    void aJobWhoseMasterIsPreemptedStartsOver() {
        Path conf = file("conf/fair-scheduler.xml", """
                <allocations>
                  <queue name="late"><minResources>10240 mb, 10 vcores</minResources><minSharePreemptionTimeout>1</minSharePreemptionTimeout></queue>
                  <queue name="first"><weight>0.001</weight><maxAMShare>-1</maxAMShare></queue>
                </allocations>
                """).getParent();
        Disk.writeSettings(conf.resolve("yarn-site.xml"), Map.of("yarn.scheduler.fair.preemption", "true"));
        Path trace = file("trace.json", """
                {"num.nodes": 1}
                {"job.queue.name": "first", "job.tasks": [{"count": 2, "container.duration.ms": 100000}]}
                {"am.type": "unmanaged", "job.queue.name": "late", "job.start.ms": 9000, "job.tasks": [{"count": 10, "container.duration.ms": 1000000}]}
                """);
        JsonNode result = simulate("--workload", trace, "--conf", conf, "--scheduler", "fair", "--json")
                .succeeds()
                .json()
                .get(0);
        assertThat(result.get("preemptions").asInt()).isEqualTo(3);
        assertThat(result.get("containers").asInt()).isEqualTo(12);
        assertThat(result.get("makespanSeconds").asInt()).isGreaterThan(1100);
    }

    @Test
    void anOutputReplacesNoInput() {
        String trace = "{\"num.nodes\": 1}{\"job.tasks\": [{}]}";
        Path file = file("trace.json", trace);
        assertThat(simulate("--workload", file, "--fill", "--placements", folder + "/./trace.json")
                        .exits(1)
                        .stderr())
                .contains("would replace");
        assertThat(Disk.read(file)).isEqualTo(trace);
    }

    @Test
    void workThatNeverRunsIsExplained() {
        Path trace = file("trace.json", """
                {"num.nodes": 1}
                {"am.memory-mb": 4096, "job.tasks": [{"container.memory-mb": 8192, "container.duration.ms": 1}]}
                """);
        assertThat(simulate("--workload", trace).exits(1).stderr())
                .contains("Some work was refused", "8192", "Nothing ran");
    }

    @Test
    void theLogStaysOutOfTheResultIfItsConfigurationIsMissing() {
        Program run = simulate("--generate", 3, "--json")
                .env("BOBBIN_OPTS", "-Dlogback.configurationFile=mistyped.xml")
                .succeeds();
        assertThat(run.stdout()).startsWith("[").doesNotContain("INFO");
        assertThat(run.stderr()).contains("mistyped.xml");
    }
}
