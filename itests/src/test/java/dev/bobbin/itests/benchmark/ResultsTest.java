package dev.bobbin.itests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsTest {
    @TempDir
    Path folder;

    @Test
    void theTableHasTheLastThreeRunsAndSaysWhatFailed() {
        Path file = folder.resolve("results");
        DoubleStream.of(1, 94_449, 120_000, 80_000).forEach(rate -> new Results(file).add("a", "Bobbin", "Rate", rate));
        Results results = new Results(file);
        results.add("a", "Hadoop", "Rate", 0.12345);
        results.addFailure("a", "Hadoop", "Not | done\n");
        results.addFailure("b", "Hadoop", "Too slow");
        results.addFailure("a", "Bobbin", "Mended since");
        results.add("a", "Bobbin", "Cost", 12);

        assertThat(results.table(new TreeMap<>(Map.of("a", "First", "b", "Second", "c", "Not run"))))
                .isEqualTo("""
                | Load | Measure | Hadoop | Bobbin |
                |---|---|---|---|
                | First | Rate | 0.123, 1 of 3 runs. Then: Not done | 94,400 (80,000 to 120,000) |
                |  | Cost | Not done | 12, 1 of 3 runs |
                | Second |  | Too slow |  |
                """);
    }
}
