package dev.bobbin.simulator;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * How some figures are distributed. Without any, all is zero.
 *
 * @param percentiles from the 0th, which is the least figure, to the 100th
 */
public record Spread(double mean, List<Double> percentiles) {
    static final Spread NONE = of(DoubleStream.empty());

    static Spread of(DoubleStream figures) {
        double[] sorted = figures.sorted().toArray();
        return new Spread(
                Arrays.stream(sorted).average().orElse(0),
                IntStream.rangeClosed(0, 100)
                        .mapToObj(percent -> nearestRank(sorted, percent))
                        .toList());
    }

    private static double nearestRank(double[] sorted, long percent) {
        return sorted.length == 0 ? 0 : sorted[(int) Math.max(0, (percent * sorted.length + 99) / 100 - 1)];
    }

    public double percentile(int percent) {
        return percentiles.get(percent);
    }
}
