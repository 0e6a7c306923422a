package dev.bobbin.simulator;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Writes the details of one run as CSV. */
public final class ResultFiles {
    private ResultFiles() {}

    /** Where a fill has put each task. */
    public static void writePlacements(List<Fill.Placement> placements, Path file) throws IOException {
        try (CSVPrinter out = open(file, "task", "node", "gpus")) {
            for (Fill.Placement placement : placements) {
                out.printRecord(
                        asText(placement.task()),
                        asText(placement.node()),
                        placement.gpus().stream().map(String::valueOf).collect(Collectors.joining("|")));
            }
        }
    }

    /** The times of each job of a replay, in seconds. What did not happen is left empty, and copies of a job are numbered. */
    public static void writeJobs(List<JobTimes> jobs, Path file) throws IOException {
        Map<String, Integer> copies = new HashMap<>();
        try (CSVPrinter out = open(file, "job", "submit", "start", "end")) {
            for (JobTimes job : jobs) {
                int copy = copies.merge(job.id(), 1, Integer::sum);
                String id = copy == 1 ? job.id() : job.id() + "#" + copy;
                out.printRecord(asText(id), seconds(job.submit()), seconds(job.start()), seconds(job.end()));
            }
        }
    }

    private static CSVPrinter open(Path file, String... header) throws IOException {
        return CSVFormat.DEFAULT
                .builder()
                .setHeader(header)
                .setRecordSeparator('\n')
                .get()
                .print(file, StandardCharsets.UTF_8);
    }

    private static String seconds(OptionalLong millis) {
        return millis.isEmpty() ? "" : seconds(millis.getAsLong());
    }

    private static String seconds(long millis) {
        return BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString();
    }

    /** A spreadsheet would take such a name for a formula. */
    private static String asText(String name) {
        return name.matches("(?s)[=+@\\t\\r-].*") ? "'" + name : name;
    }
}
