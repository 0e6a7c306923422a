package dev.bobbin.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bobbin.api.admission.AdmissionPolicy;
import dev.bobbin.api.admission.Decision;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.client.ProgressMeter;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.simulator.workload.Traces;
import dev.bobbin.simulator.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulationTest {
    /** The third would fit beside the first. */
    private static final String LOG = """
            ; MaxProcs: 4
            10 1000 -1 9000000 3 -1 -1 3 -1 -1 1 1 1 -1 -1 -1 -1 -1
            20 1010 -1     100 4 -1 -1 4 -1 -1 1 2 1 -1 -1 -1 -1 -1
            30 1020 -1       5 1 -1 -1 1 -1 -1 1 3 1 -1 -1 -1 -1 -1
            """;

    /** The second takes the node from the first, 60 s into its 100 s. */
    private static final String CONTEST = """
            {"rack": "r", "nodes": [{"node": "n", "resource.memory-mb": 2048}]}
            {"am.type": "unmanaged", "job.tasks": [{"count": 2, "container.duration.ms": 100000, "container.gang": true}]}
            {"am.type": "unmanaged", "job.start.ms": 59000, "job.tags": ["urgent"], "job.tasks": [{"container.duration.ms": 10000}]}
            """;

    private static final ProgressMeter SILENT = new ProgressMeter() {
        @Override
        public void begin(long total, String what) {}

        @Override
        public void count() {}
    };

    @TempDir
    Path folder;

    private final SimplePolicies plugins = new SimplePolicies();
    private final List<String> warnings = new ArrayList<>();
    private Optional<Path> conf = Optional.empty();
    private Optional<Duration> resumeCost = Optional.empty();

    private List<RunComparison.Run> run(
            String trace, Map<PluginKind, List<String>> names, Map<String, List<String>> settings)
            throws IOException, InterruptedException {
        Workload workload =
                Traces.jobs(Files.writeString(folder.resolve("trace"), trace), true, Optional.empty(), warnings::add);
        return new Simulation(plugins, conf, false, resumeCost, warnings::add)
                .compare(seed -> workload, List.of(1L), Variant.combinations(names, settings), placed -> {}, SILENT)
                .runs();
    }

    private List<String> jobsFile(RunComparison.Run run) throws IOException {
        ResultFiles.writeJobs(run.result().jobs(), folder.resolve("jobs.csv"));
        return Files.readAllLines(folder.resolve("jobs.csv"));
    }

    private static Map<PluginKind, List<String>> scheduler(String name) {
        return Map.of(PluginKind.SCHEDULER, List.of(name));
    }

    @Test
    void aLogOfMonthsHasExactTimesAndFewReviews() throws Exception {
        RunComparison.Run run = run(LOG, scheduler("strict"), Map.of("bobbin.policy.stall-ms", List.of("2000000000")))
                .get(0);

        assertThat(jobsFile(run))
                .containsExactly(
                        "job,submit,start,end",
                        "10,1000,1000,9001000",
                        "20,1010,9001000,9001100",
                        "30,1020,9001100,9001105");
        assertThat(run.result().times().slowdowns().percentiles())
                .startsWith(1.0)
                .contains(9_000_090 / 100.0)
                .endsWith(9_000_085 / 10.0);
        assertThat(plugins.reviews).hasValueBetween(1, 100);
    }

    @Test
    void eachValueOfASettingIsRunWhateverTheFilesSay() throws Exception {
        conf = Optional.of(folder);
        SiteFiles.write(folder.resolve("urgent.xml"), Map.of(SimplePolicies.GRACE, "1"));

        assertThat(run(CONTEST, scheduler("urgent"), Map.of(SimplePolicies.GRACE, List.of("5", "20"))))
                .extracting(
                        RunComparison.Run::name,
                        run -> run.result().jobs().get(1).start().orElseThrow())
                .containsExactly(tuple("urgent/grace=5", 65_000L), tuple("urgent/grace=20", 80_000L));
    }

    @Test
    void aKeyThatNothingReadsIsNamed() {
        assertThatThrownBy(() -> run(CONTEST, scheduler("urgent"), Map.of("bobbin.plugin.urgent.grase", List.of("5"))))
                .hasMessageContainingAll("urgent.grase", "did you mean " + SimplePolicies.GRACE);
    }

    @Test
    void aGangThatLosesAMemberStartsAgainOrResumesAtItsCost() throws Exception {
        assertThat(jobsFile(run(CONTEST, scheduler("urgent"), Map.of()).get(0)))
                .contains("job0,0,0,170", "job1,59,60,70");

        resumeCost = Optional.of(Duration.ofMillis(7500));
        assertThat(jobsFile(run(CONTEST, scheduler("urgent"), Map.of()).get(0))).contains("job0,0,0,117.5");
    }

    @Test
    void aJobThatAdmissionRefusesHasNoTimesAndAFailureHasNoFigures() throws Exception {
        AdmissionPolicy calm = job -> job.tags().contains("urgent") ? Decision.refuse("no hurry") : Decision.accept();
        plugins.addAdmission("calm", calm);
        plugins.addAdmission("broken", job -> Decision.refuse(""));

        List<RunComparison.Run> runs = run(CONTEST, Map.of(PluginKind.ADMISSION, List.of("none", "calm")), Map.of());

        assertThat(jobsFile(runs.get(0))).contains("job1,59,100,110");
        assertThat(jobsFile(runs.get(1))).contains("job1,59,,");
        assertThat(warnings).singleElement().asString().contains("job 'job1'").endsWith("no hurry");
        assertThatThrownBy(() -> run(CONTEST, Map.of(PluginKind.ADMISSION, List.of("calm+broken")), Map.of()))
                .hasMessageContainingAll("admission broken", "needs a reason");
    }

    @Test
    void copiesOfAJobCanBeToldApart() throws Exception {
        String trace = CONTEST.replace("\"job.start.ms\"", "\"job.id\": \"x\", \"job.count\": 3, \"job.start.ms\"");

        assertThat(jobsFile(run(trace, Map.of(), Map.of()).get(0)))
                .endsWith("x,59,100,110", "x#2,59,100,110", "x#3,59,110,120");
    }

    @Test
    void aBadQueueIsBlamedOnTheWorkload() {
        assertThatThrownBy(() -> run(
                        CONTEST.replace("\"job.start.ms\"", "\"job.queue.name\": \"a b\", \"job.start.ms\""),
                        Map.of(),
                        Map.of()))
                .hasMessageStartingWith("The workload names the queue 'a b'");
    }
}
