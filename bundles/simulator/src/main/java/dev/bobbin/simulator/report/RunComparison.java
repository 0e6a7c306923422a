package dev.bobbin.simulator.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bobbin.simulator.run.Result;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs side by side. */
public record RunComparison(String subject, boolean isFill, List<Run> runs) {
    private static final String CHARTS = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

    /** One combination of policies, with one seed. Runs that differ only in their seed have the same name. */
    public record Run(String name, long seed, Result result) {}

    private record Column(String key, String heading, String format, ToDoubleFunction<Result> figure) {}

    private List<Column> columns() {
        List<Column> columns = new ArrayList<>(List.of(
                new Column(
                        "memoryPercent",
                        "MEMORY",
                        "%.2f%%",
                        result -> 100 * result.use().memory()),
                new Column(
                        "vcoresPercent",
                        "VCORES",
                        "%.2f%%",
                        result -> 100 * result.use().vcores()),
                new Column(
                        "gpuPercent",
                        "GPUS",
                        "%.2f%%",
                        result -> 100 * result.use().gpus()),
                new Column("strandedGpus", "STRANDED", "%.1f", Result::strandedGpus),
                new Column("containers", isFill ? "PLACED" : "RAN", "%.0f", result -> (double) result.containers()),
                new Column("left", isFill ? "DROPPED" : "LEFT", "%.0f", result -> (double) result.left())));
        if (!isFill) {
            columns.addAll(List.of(
                    new Column(
                            "meanWaitSeconds",
                            "WAIT",
                            "%.1fs",
                            result -> result.times().meanWait()),
                    new Column(
                            "wait95Seconds",
                            "WAIT-95",
                            "%.1fs",
                            result -> result.times().wait95()),
                    new Column(
                            "meanCompletionSeconds",
                            "JOB",
                            "%.1fs",
                            result -> result.times().meanCompletion()),
                    new Column(
                            "completion95Seconds",
                            "JOB-95",
                            "%.1fs",
                            result -> result.times().completion95()),
                    new Column(
                            "makespanSeconds",
                            "IN-ALL",
                            "%.0fs",
                            result -> result.times().makespan()),
                    new Column(
                            "fairness",
                            "FAIRNESS",
                            "%.3f",
                            result -> result.times().fairness()),
                    new Column("preemptions", "PREEMPTED", "%.0f", result ->
                            (double) result.times().preemptions())));
        }
        return columns;
    }

    /** The headings, and then a row for each combination of policies, with the means over its seeds. */
    public List<List<String>> table() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(Stream.concat(Stream.of("POLICIES"), columns().stream().map(Column::heading))
                .toList());
        runs.stream()
                .collect(Collectors.groupingBy(
                        Run::name, LinkedHashMap::new, Collectors.mapping(Run::result, Collectors.toList())))
                .forEach((name, results) -> rows.add(Stream.concat(
                                Stream.of(name),
                                columns().stream()
                                        .map(column -> String.format(
                                                Locale.ROOT,
                                                column.format(),
                                                results.stream()
                                                        .mapToDouble(column.figure())
                                                        .average()
                                                        .orElseThrow())))
                        .toList()));
        return rows;
    }

    /** The figures of each run, for scripts. */
    public List<Map<String, Object>> records() {
        return runs.stream()
                .map(run -> {
                    Map<String, Object> fields = new LinkedHashMap<>();
                    fields.put("policies", run.name());
                    fields.put("seed", run.seed());
                    columns()
                            .forEach(column ->
                                    fields.put(column.key(), column.figure().applyAsDouble(run.result())));
                    return fields;
                })
                .toList();
    }

    /** One page that needs no other file. Its plots are of the first seed. */
    public String html() throws IOException {
        List<Map<String, Object>> plotted = runs.stream()
                .filter(run -> run.seed() == runs.get(0).seed())
                .<Map<String, Object>>map(run -> new TreeMap<>(Map.of(
                        "name",
                        run.name(),
                        "positions",
                        run.result().curves().positions(),
                        "curves",
                        run.result().curves().values())))
                .toList();
        String data = new ObjectMapper()
                .writeValueAsString(new TreeMap<>(Map.of(
                        "subject",
                        subject,
                        "axis",
                        isFill ? "containers offered" : "seconds",
                        "table",
                        table(),
                        "runs",
                        plotted)));
        return resource("report.html")
                .replace("/*STYLE*/", resource(CHARTS + "uPlot.min.css"))
                .replace("/*LIBRARY*/", resource(CHARTS + "uPlot.iife.min.js"))
                .replace("/*DATA*/", data.replace("<", "\\u003c"));
    }

    private static String resource(String name) throws IOException {
        try (InputStream content = RunComparison.class.getResourceAsStream(name)) {
            return new String(content.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
