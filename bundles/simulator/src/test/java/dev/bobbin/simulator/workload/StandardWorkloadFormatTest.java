package dev.bobbin.simulator.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StandardWorkloadFormatTest {
    private static final String LOG = """
            ; MaxNodes: 2
            ; MaxProcs: 8
            ;
             7 100 5  60 4 12.5 -1  3 600 -1 1  9 1  5 -1 -1 -1 -1
             8 160 0 900 2   -1 -1 -1 300 -1 0 -1 1 -1 -1 -1 -1 -1
             8 160 0 450 2   -1 -1 -1 300 -1 2 -1 1 -1 -1 -1 -1 -1
             9 170 0   0 2   -1 -1  2 300 -1 5  9 1 -1 -1 -1 -1 -1
            11 180 0  30 1   -1 -1  1  -1 -1 1  9 1 -1 -1 -1 -1 -1
            """;

    @TempDir
    Path folder;

    private final List<String> warnings = new ArrayList<>();

    private Workload read(Path file) throws IOException {
        return Traces.jobs(file, true, Optional.empty(), warnings::add);
    }

    private Workload read(String text) throws IOException {
        return read(Files.writeString(folder.resolve("log"), text));
    }

    @Test
    void aJobIsAGangOfTheProcessorsThatItAskedForAndIsCutToItsEstimate() throws IOException {
        Workload log = read(LOG);

        assertThat(log.nodes())
                .extracting(node -> node.capacity().get("vcores"))
                .containsExactly(8L);
        assertThat(log.jobs())
                .allMatch(job ->
                        job.master().isEmpty() && job.tasks().get(0).place().isGang())
                .extracting(
                        WorkloadJob::id,
                        WorkloadJob::submitMillis,
                        WorkloadJob::idealMillis,
                        job -> job.tasks().get(0).size().get("vcores"),
                        job -> job.header().user(),
                        job -> job.header().tags())
                .containsExactly(
                        tuple("7", 100_000L, 60_000L, 3L, "user9", Set.of("bobbin.estimate=600s")),
                        tuple("8", 160_000L, 300_000L, 2L, "unknown", Set.of("bobbin.estimate=300s")),
                        tuple("11", 180_000L, 30_000L, 1L, "user9", Set.of()));
        assertThat(log.jobs().get(0).header().name()).isEqualTo("program5");
        assertThat(warnings).singleElement().asString().endsWith("jobs left out for having no run time: 1");
    }

    @Test
    void onOtherNodesAJobHasAContainerForEachProcessor() throws IOException {
        Workload log = Traces.jobs(
                Files.writeString(folder.resolve("log"), LOG),
                true,
                Optional.of(Generator.usualNodes()),
                warnings::add);

        assertThat(log.tasks())
                .extracting(Task::count, task -> task.size().get("vcores"))
                .containsExactly(tuple(3, 1L), tuple(2, 1L), tuple(1, 1L));
    }

    @Test
    void tabsAndOtherLineEndsChangeNothing() throws IOException {
        assertThat(read("\uFEFF" + LOG.replaceAll(" +", "\t").replace("-1\n", "-1.0 ; noted\r\n\r\n")))
                .isEqualTo(read(LOG));
    }

    @Test
    void aPackedLogIsUnpacked() throws IOException {
        Path packed = folder.resolve("log.swf.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            out.write(LOG.getBytes(StandardCharsets.UTF_8));
        }
        assertThat(read(packed)).isEqualTo(read(LOG));

        Files.write(packed, Arrays.copyOf(Files.readAllBytes(packed), 40));
        assertThatThrownBy(() -> read(packed)).hasMessage(packed + ": it is not a whole gzip file");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            12.5        | 12 5        | line 4: a job has 18 fields between spaces, not 19
            900         | soon        | line 5: field 4 (run time)
            180         | -7          | line 8: field 2 (submit time)
            MaxProcs: 8 | MaxProcs: x | line 2: MaxProcs must be a whole number
            """)
    void aFaultIsNamedWithItsPlace(String good, String bad, String cause) {
        assertThatThrownBy(() -> read(LOG.replace(good, bad))).hasMessageContaining(cause);
    }
}
