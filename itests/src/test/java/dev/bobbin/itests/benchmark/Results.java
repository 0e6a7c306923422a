package dev.bobbin.itests.benchmark;

import dev.bobbin.itests.rig.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A file to which each figure is added as it comes, by any number of invocations, and the table that is made of it. */
record Results(Path file) {
    private static final int RUNS = 3;
    private static final String FAILURE = "";

    private record Entry(String load, String column, String figure, String value) {}

    void add(String load, String column, String figure, double value) {
        append(new Entry(load, column, figure, Double.toString(value)));
    }

    /** The table shows the cause, until the load gives a figure again. */
    void addFailure(String load, String column, String cause) {
        append(new Entry(load, column, FAILURE, cause.replaceAll("[\\s|]+", " ").strip()));
    }

    private void append(Entry entry) {
        String line = String.join("\t", entry.load, entry.column, entry.figure, entry.value) + "\n";
        System.out.print(line);
        try {
            Files.writeString(file, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * In Markdown. A cell has the median and range of the last three runs.
     *
     * @param titles of the loads by name, in order
     */
    String table(Map<String, String> titles) {
        List<Entry> entries = (Files.exists(file) ? Disk.read(file) : "")
                .lines()
                .map(line -> line.split("\t", -1))
                .map(fields -> new Entry(fields[0], fields[1], fields[2], fields[3]))
                .toList();
        List<String> columns = Stream.concat(
                        Stream.of("Hadoop", "Bobbin"), entries.stream().map(Entry::column))
                .distinct()
                .toList();
        StringBuilder table = new StringBuilder(row("Load", "Measure", columns.stream()));
        table.append("|---".repeat(2 + columns.size())).append("|\n");
        titles.forEach((load, title) -> {
            List<Entry> own =
                    entries.stream().filter(entry -> entry.load.equals(load)).toList();
            List<String> figures = own.stream()
                    .map(Entry::figure)
                    .filter(figure -> !figure.equals(FAILURE))
                    .distinct()
                    .toList();
            List<String> rows = figures.isEmpty() && !own.isEmpty() ? List.of(FAILURE) : figures;
            for (String figure : rows) {
                table.append(row(
                        figure.equals(rows.get(0)) ? title : "",
                        figure,
                        columns.stream().map(column -> cell(own, column, figure))));
            }
        });
        return table.toString();
    }

    private static String row(String load, String figure, Stream<String> cells) {
        return cells.collect(Collectors.joining(" | ", "| " + load + " | " + figure + " | ", " |\n"));
    }

    private static String cell(List<Entry> entries, String column, String figure) {
        List<Double> runs = new ArrayList<>();
        String failure = "";
        for (Entry entry : entries) {
            if (entry.column.equals(column)) {
                failure = entry.figure.equals(FAILURE) ? entry.value : "";
                if (failure.isEmpty() && entry.figure.equals(figure)) {
                    runs.add(Double.valueOf(entry.value));
                }
            }
        }
        double[] last = runs.stream()
                .skip(Math.max(0, runs.size() - RUNS))
                .mapToDouble(Double::doubleValue)
                .sorted()
                .toArray();
        if (last.length == 0) {
            return failure;
        }
        return rounded(Trial.median(last))
                + (last.length == 1 ? "" : " (" + rounded(last[0]) + " to " + rounded(last[last.length - 1]) + ")")
                + (last.length == RUNS ? "" : ", " + last.length + " of " + RUNS + " runs")
                + (failure.isEmpty() ? "" : ". Then: " + failure);
    }

    /** To three digits. */
    private static String rounded(double value) {
        return new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.US))
                .format(new BigDecimal(value, new MathContext(3)));
    }
}
