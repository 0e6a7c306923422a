package dev.bobbin.simulator;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bobbin.simulator.Result.Times;
import dev.bobbin.simulator.Result.Use;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Runs side by side. */
public record RunComparison(String subject, boolean isFill, List<Run> runs) {
    private static final String CHARTS = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

    /** One variant, with one seed. */
    public record Run(Variant variant, long seed, Result result) {
        /** Runs that differ only in their seed have the same. */
        public String name() {
            return variant.name();
        }
    }

    private record Column(String key, String heading, String format, ToDoubleFunction<Result> figure) {}

    private static final List<Column> OF_REPLAYS = List.of(
            ofTimes("meanWaitSeconds", "WAIT", "%.1fs", times -> times.waits().mean()),
            ofTimes("wait95Seconds", "WAIT-95", "%.1fs", times -> times.waits().percentile(95)),
            ofTimes(
                    "longestWaitSeconds",
                    "WAIT-MAX",
                    "%.0fs",
                    times -> times.waits().percentile(100)),
            ofTimes(
                    "meanCompletionSeconds",
                    "JOB",
                    "%.1fs",
                    times -> times.completions().mean()),
            ofTimes(
                    "completion95Seconds",
                    "JOB-95",
                    "%.1fs",
                    times -> times.completions().percentile(95)),
            ofTimes(
                    "boundedSlowdown",
                    "SLOWDOWN",
                    "%.2f",
                    times -> times.slowdowns().mean()),
            ofTimes("makespanSeconds", "IN-ALL", "%.0fs", Times::makespan),
            ofTimes("fairness", "FAIRNESS", "%.3f", Times::fairness),
            ofTimes("preemptions", "PREEMPTED", "%.0f", times -> (double) times.preemptions()));

    private static Column ofTimes(String key, String heading, String format, ToDoubleFunction<Times> figure) {
        return new Column(key, heading, format, result -> figure.applyAsDouble(result.times()));
    }

    private static Column percent(String key, String heading, ToDoubleFunction<Use> fraction) {
        return new Column(key, heading, "%.2f%%", result -> 100 * fraction.applyAsDouble(result.use()));
    }

    private List<Column> columns() {
        Stream<Column> ofAll = Stream.of(
                percent("memoryPercent", "MEMORY", Use::memory),
                percent("vcoresPercent", "VCORES", Use::vcores),
                percent("gpuPercent", "GPUS", Use::gpus),
                new Column("strandedGpus", "STRANDED", "%.1f", Result::strandedGpus),
                new Column("containers", isFill ? "PLACED" : "RAN", "%.0f", result -> (double) result.containers()),
                new Column("left", isFill ? "DROPPED" : "LEFT", "%.0f", result -> (double) result.left()));
        return Stream.concat(ofAll, isFill ? Stream.empty() : OF_REPLAYS.stream())
                .toList();
    }

    /** The headings, and then a row for each variant, with the means over its seeds. */
    public List<List<String>> table() {
        Stream<List<String>> rows =
                runs.stream().map(Run::name).distinct().map(name -> row(name, column -> mean(name, column)));
        return Stream.concat(Stream.of(row("POLICIES", Column::heading)), rows).toList();
    }

    private List<String> row(String first, Function<Column, String> cell) {
        return Stream.concat(Stream.of(first), columns().stream().map(cell)).toList();
    }

    private String mean(String name, Column column) {
        Stream<Result> results =
                runs.stream().filter(run -> run.name().equals(name)).map(Run::result);
        return String.format(
                Locale.ROOT,
                column.format(),
                results.mapToDouble(column.figure()).average().orElseThrow());
    }

    /** The figures of each run, for scripts. */
    public List<Map<String, Object>> records() {
        return runs.stream().map(this::fieldsOf).toList();
    }

    private Map<String, Object> fieldsOf(Run run) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("policies", run.name());
        fields.put("settings", run.variant().settings());
        fields.put("seed", run.seed());
        columns().forEach(column -> fields.put(column.key(), column.figure().applyAsDouble(run.result())));
        return fields;
    }

    /** One page that needs no other file. Its plots are of the first seed. */
    public String html() throws IOException {
        List<Map<String, Object>> plotted = runs.stream()
                .filter(run -> run.seed() == runs.get(0).seed())
                .map(this::plot)
                .toList();
        String axis = isFill ? "containers offered" : "seconds";
        Map<String, Object> page = Map.of("subject", subject, "axis", axis, "table", table(), "runs", plotted);
        String data = new ObjectMapper().writeValueAsString(new TreeMap<>(page));
        return resource("report.html")
                .replace("/*STYLE*/", resource(CHARTS + "uPlot.min.css"))
                .replace("/*LIBRARY*/", resource(CHARTS + "uPlot.iife.min.js"))
                .replace("/*DATA*/", data.replace("<", "\\u003c"));
    }

    private Map<String, Object> plot(Run run) {
        Curves curves = run.result().curves();
        Times times = run.result().times();
        Map<String, List<Double>> spreads = new LinkedHashMap<>();
        if (!isFill) {
            spreads.put("Containers' waits, s", times.waits().percentiles());
            spreads.put("Jobs' completion times, s", times.completions().percentiles());
            spreads.put("Jobs' bounded slowdowns", times.slowdowns().percentiles());
        }
        return new TreeMap<>(Map.of(
                "name", run.name(), "positions", curves.positions(), "curves", curves.values(), "spreads", spreads));
    }

    private static String resource(String name) throws IOException {
        try (InputStream content = RunComparison.class.getResourceAsStream(name)) {
            return new String(content.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
