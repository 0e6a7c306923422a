package dev.bobbin.simulator.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TracesTest {
    private static final String TASKS =
            "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec\na,1500,0,1,460,T4|V100\nb,12000,4096,2,1000,\n";

    @TempDir
    Path folder;

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("file"), text);
    }

    private static Workload jobs(Path file, boolean needsTimes) throws IOException {
        return Traces.jobs(file, needsTimes, Optional.empty(), Assertions::fail);
    }

    @Test
    void aTaskHasWholeGpusOrAPartOfOne() throws IOException {
        assertThat(jobs(file(TASKS), false).tasks())
                .extracting(
                        Task::name,
                        task -> task.size().get("vcores"),
                        Task::gpuMilli,
                        task -> task.place().gpuModels())
                .containsExactly(tuple("a", 1500L, 460L, List.of("T4", "V100")), tuple("b", 12_000L, 2000L, List.of()));
    }

    @Test
    void aFileFromASpreadsheetReadsLikeACleanOne() throws IOException {
        Workload clean = jobs(file(TASKS), false);
        assertThat(jobs(
                        file(
                                "\uFEFF Name , CPU_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,\r\n\"a\",1500.0,0, 1,460,T4 | V100,\r\n\r\nb,1.2E4,4096,2,1000\r\n,,,,,,\r\n"),
                        false))
                .isEqualTo(clean);
    }

    @ParameterizedTest
    @ValueSource(chars = {';', '\t'})
    void cellsMayBeSeparatedOtherwise(char delimiter) throws IOException {
        Workload clean = jobs(file(TASKS), false);
        assertThat(jobs(file(TASKS.replace(',', delimiter)), false)).isEqualTo(clean);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"sep=,\n", "Tasks; \"all of them\n\nname\n", "# name,cpu_milli,memory_mib,...\r\n", ",,,\n"})
    void whatIsAboveTheHeaderIsPassedOver(String top) throws IOException {
        Workload clean = jobs(file(TASKS), false);
        assertThat(jobs(file(top + TASKS + "# the end, at last\n"), false)).isEqualTo(clean);
    }

    @Test
    void aLoadSetsHowCloselyTheSameJobsArrive() {
        long[] last = Stream.of("0.5", "200%")
                .map(load -> Generator.generate(50, Generator.parseLoad(load), Generator.usualNodes(), 1))
                .mapToLong(made -> made.jobs().stream()
                        .mapToLong(WorkloadJob::submitMillis)
                        .max()
                        .orElseThrow())
                .toArray();
        assertThat(last[0] / 4).isEqualTo(last[1]);
        assertThatThrownBy(() -> Generator.parseLoad("120")).hasMessageContaining("1.2 or 120%");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            job,cpu_milli,memory_mib/a,1,1                | the column name is missing
            name;cpu_milli;memory_mib/a;12.000;1          | line 2: cpu_milli is 12.000, which may be thousands
            name,cpu_milli,memory_mib/a,1,1/Total,1,1     | line 3: it looks like a row of totals
            Tasks//name,cpu_milli,memory_mib/a,x,1        | line 4: cpu_milli must be
            Tasks/name,cpu_milli,memory/a,1,1             | memory_mib is missing. Line 2 has
            /                                             | it is empty
            name,cpu_milli,memory_mib/a,1,1/b,1.5,1       | line 3: cpu_milli must be a whole number
            name,cpu_milli,memory_mib/a,1,024,1           | line 2: it has more cells
            name,cpu_milli,memory_mib/a,1                 | line 2: memory_mib must be
            name,cpu_milli,memory_mib                     | it has no jobs
            {"job.tasks": [{"count": -1}]}                | count must be a whole number
            {"job.tasks": [{"count": 9999999}], "job.count": 9} | up to 200000 nodes and 10000000 containers
            {"num.nodes": 1}/{"job.tasks": [              | line 2
            """)
    void aFaultIsNamedWithItsPlace(String lines, String cause) {
        assertThatThrownBy(() -> jobs(file(lines.replace('/', '\n')), false))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll(folder.toString(), cause);
    }

    @Test
    void anSlsTraceRunsOnTheHostsThatItNames() throws IOException {
        Workload trace = jobs(file("""
                {"job.start.ms": 5, "job.queue.name": "q", "job.count": 2, "am.memory-mb": 512, // a comment
                 "job.tasks": [{"container.host": "/r/h", "container.start.ms": 10, "container.end.ms": 40, "count": 3},
                               {"container.type": "reduce", "container.duration.ms": 7, "container.yarn.io/gpu": 1}]}
                """), true);
        assertThat(trace.nodes())
                .extracting(WorkloadNode::name, WorkloadNode::rack)
                .containsExactly(tuple("h", "/r"));
        assertThat(trace.containers()).isEqualTo(8);
        assertThat(trace.jobs())
                .extracting(
                        job -> job.header().queue(),
                        WorkloadJob::idealMillis,
                        job -> job.master().get("memory-mb"))
                .containsOnly(tuple("q", 37L, 512L));
    }

    @Test
    void whatIsWrittenIsReadBack() throws IOException {
        Workload made = Generator.generate(30, 0.9, Generator.usualNodes(), 3);
        StringWriter text = new StringWriter();
        SlsJson.write(made, text);
        Workload read = jobs(file(text.toString()), true);
        assertThat(read)
                .usingRecursiveComparison()
                .ignoringFields("jobs.tasks.name")
                .isEqualTo(made);
    }

    @Test
    void aWorkloadThatWantsMoreThanItsAimIsCut() throws IOException {
        Workload large = jobs(file(TASKS), false).on(Generator.usualNodes()).inflated(130, 1);
        assertThat(large.inflated(50, 1).tasks().mapToLong(Task::gpuMilli).sum())
                .isBetween(38_001L, 40_000L);
        assertThatThrownBy(() -> large.inflated(-5, 1)).hasMessageContaining("-5%");
    }

    @Test
    void inflationStopsJustShortOfItsAim() throws IOException {
        Workload inflated = jobs(file(TASKS), false).on(Generator.usualNodes()).inflated(130, 1);
        assertThat(inflated.tasks().mapToLong(Task::gpuMilli).sum()).isBetween(102_001L, 104_000L);
        assertThat(inflated.nodes().get(0).capacity()).containsEntry("vcores", 32_000L);
    }
}
