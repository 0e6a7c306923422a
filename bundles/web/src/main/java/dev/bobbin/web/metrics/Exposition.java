package dev.bobbin.web.metrics;

import dev.bobbin.web.http.Reply;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;

/** Collects the figures of one scrape. Labels are given as names and values in turn. */
public final class Exposition {
    private static final String PREFIX = "bobbin_";

    private record Gauge(String help, Map<Labels, Double> values) {}

    private final Map<String, Gauge> gauges = new HashMap<>();
    private final Map<String, CounterSnapshot.Builder> counters = new HashMap<>();
    private final List<MetricSnapshot> histograms = new ArrayList<>();

    /** With the figures of the JVM. */
    public Exposition() {
        Runtime jvm = Runtime.getRuntime();
        gauge("heap_used_bytes", "Heap in use, garbage included.", (double) (jvm.totalMemory() - jvm.freeMemory()));
        gauge("heap_limit_bytes", "The most that the heap can grow to.", (double) jvm.maxMemory());
    }

    /** Values with the same labels add up, as those of a draining queue and of another with its path. */
    public void gauge(String name, String help, double value, String... labels) {
        gauges.computeIfAbsent(name, unused -> new Gauge(help, new HashMap<>()))
                .values()
                .merge(Labels.of(labels), value, Double::sum);
    }

    /** A series of gauges that have the same first labels. */
    @FunctionalInterface
    public interface Gauges {
        void gauge(String name, String help, double value, String... labels);
    }

    public Gauges labelled(String... common) {
        return (name, help, value, labels) -> gauge(
                name, help, value, Stream.of(common, labels).flatMap(Stream::of).toArray(String[]::new));
    }

    /** The name gets {@code _total}. */
    public void counter(String name, String help, double value, String... labels) {
        counters.computeIfAbsent(
                        name,
                        unused -> CounterSnapshot.builder().name(PREFIX + name).help(help))
                .dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                        .labels(Labels.of(labels))
                        .value(value)
                        .build());
    }

    /** There is one count for each bound, of what is above the bound before, and one for what is above all. */
    public void histogram(String name, String help, List<Double> bounds, List<Long> counts, double sum) {
        List<Double> closed = Stream.concat(bounds.stream(), Stream.of(Double.POSITIVE_INFINITY))
                .toList();
        histograms.add(HistogramSnapshot.builder()
                .name(PREFIX + name)
                .help(help)
                .dataPoint(HistogramSnapshot.HistogramDataPointSnapshot.builder()
                        .classicHistogramBuckets(ClassicHistogramBuckets.of(closed, counts))
                        .sum(sum)
                        .build())
                .build());
    }

    public Reply reply() {
        List<MetricSnapshot> all = new ArrayList<>(histograms);
        gauges.forEach((name, gauge) -> {
            GaugeSnapshot.Builder snapshot =
                    GaugeSnapshot.builder().name(PREFIX + name).help(gauge.help());
            gauge.values()
                    .forEach((labels, value) -> snapshot.dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                            .labels(labels)
                            .value(value)
                            .build()));
            all.add(snapshot.build());
        });
        counters.values().forEach(counter -> all.add(counter.build()));
        return new Reply.Raw(
                HttpStatus.OK_200,
                HttpFields.build()
                        .put(HttpHeader.CONTENT_TYPE, PrometheusTextFormatWriter.CONTENT_TYPE)
                        .put("X-Content-Type-Options", "nosniff"),
                out -> PrometheusTextFormatWriter.create().write(out, new MetricSnapshots(all)));
    }
}
