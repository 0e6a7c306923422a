package dev.bobbin.simulator;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Figures along a run of unknown length. Points thin out as it goes on, so that there are some hundred. */
public final class Curves {
    private static final String STRANDED = "Stranded GPUs";
    private static final int MOST_POINTS = 600;

    private final List<Double> positions = new ArrayList<>();
    private final Map<String, List<Double>> values = new LinkedHashMap<>();
    private double step = 1;

    /** Where the next point is due. */
    double next() {
        return positions.size() * step;
    }

    /** Adds that point. */
    void add(Map<String, Double> figures) {
        positions.add(next());
        figures.forEach((title, figure) ->
                values.computeIfAbsent(title, unused -> new ArrayList<>()).add(figure));
        if (positions.size() == MOST_POINTS) {
            step *= 2;
            Stream.concat(Stream.of(positions), values.values().stream()).forEach(Curves::halve);
        }
    }

    /** Drops the points after a position. */
    void endAt(double end) {
        int kept = (int) positions.stream().filter(position -> position <= end).count();
        Stream.concat(Stream.of(positions), values.values().stream())
                .forEach(points -> points.subList(kept, points.size()).clear());
    }

    private static void halve(List<Double> points) {
        IntStream.range(0, MOST_POINTS / 2).forEach(index -> points.set(index, points.get(2 * index)));
        points.subList(MOST_POINTS / 2, MOST_POINTS).clear();
    }

    static Map<String, Double> figuresOf(VirtualCluster cluster) {
        Result.Use use = cluster.use();
        Map<String, Double> figures = new LinkedHashMap<>();
        figures.put("Memory in use, %", 100 * use.memory());
        figures.put("Vcores in use, %", 100 * use.vcores());
        figures.put("GPUs in use, %", 100 * use.gpus());
        figures.put(STRANDED, cluster.strandedGpus());
        return figures;
    }

    double meanStranded() {
        return values.getOrDefault(STRANDED, List.of()).stream()
                .mapToDouble(figure -> figure)
                .average()
                .orElse(0);
    }

    public List<Double> positions() {
        return positions;
    }

    /** By title, with a value for each position. */
    public Map<String, List<Double>> values() {
        return values;
    }
}
