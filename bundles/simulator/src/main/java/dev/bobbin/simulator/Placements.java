package dev.bobbin.simulator;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Writes where a fill has put each task, as CSV. */
public final class Placements {
    private Placements() {}

    public static void write(List<Fill.Placement> placements, Path file) throws IOException {
        try (CSVPrinter out = CSVFormat.DEFAULT
                .builder()
                .setHeader("task", "node", "gpus")
                .setRecordSeparator('\n')
                .get()
                .print(file, StandardCharsets.UTF_8)) {
            for (Fill.Placement placement : placements) {
                out.printRecord(
                        asText(placement.task()),
                        asText(placement.node()),
                        placement.gpus().stream().map(String::valueOf).collect(Collectors.joining("|")));
            }
        }
    }

    /** A spreadsheet would take such a name for a formula. */
    private static String asText(String name) {
        return name.matches("(?s)[=+@\\t\\r-].*") ? "'" + name : name;
    }
}
