package dev.bobbin.simulator;

import dev.bobbin.api.cluster.ApplicationId;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;

/** Measures a replay. Times are in milliseconds from its start. */
final class ReplayMetrics {
    private final Curves curves = new Curves();
    private final Map<ApplicationId, Long> submittedAt = new HashMap<>();
    private final DoubleStream.Builder waits = DoubleStream.builder();
    private final DoubleStream.Builder completions = DoubleStream.builder();
    private final DoubleSummaryStatistics speeds = new DoubleSummaryStatistics();
    private double squaredSpeeds;
    private double memory;
    private double vcores;
    private double gpus;
    private Result.Use integral = new Result.Use(0, 0, 0);
    private long containers;
    private long makespan;

    /** The cluster stays as it is until a time. */
    void elapse(VirtualCluster cluster, long until) {
        Result.Use use = cluster.use();
        double millis = (double) (until - cluster.now());
        memory += use.memory() * millis;
        vcores += use.vcores() * millis;
        gpus += use.gpus() * millis;
        if (curves.next() < until / 1e3) {
            Map<String, Double> figures = Curves.figuresOf(cluster);
            figures.put("Waiting containers", (double) cluster.usage().pendingContainers());
            while (curves.next() < until / 1e3) {
                curves.add(figures);
            }
        }
    }

    void submitted(ApplicationId job, long now) {
        submittedAt.put(job, now);
    }

    void granted(long waited) {
        waits.add(waited / 1e3);
    }

    /** What is held after the last end, by a job that is stuck, does not count. */
    void completed(long now) {
        integral = new Result.Use(memory, vcores, gpus);
        containers++;
        makespan = now;
    }

    void finished(ApplicationId job, long ideal, long now) {
        long took = now - Objects.requireNonNull(submittedAt.remove(job));
        completions.add(took / 1e3);
        double speed = took == 0 ? 1 : (double) ideal / took;
        speeds.accept(speed);
        squaredSpeeds += speed * speed;
    }

    Result result(long wanted, String firstRefusal, long preemptions) {
        double[] waited = waits.build().sorted().toArray();
        double[] took = completions.build().sorted().toArray();
        double fairness = squaredSpeeds == 0
                ? 0
                : speeds.getSum() * speeds.getSum() / (squaredSpeeds * (double) speeds.getCount());
        curves.endAt(makespan / 1e3);
        double span = Math.max(1, (double) makespan);
        return new Result(
                new Result.Use(integral.memory() / span, integral.vcores() / span, integral.gpus() / span),
                curves.meanStranded(),
                containers,
                wanted - containers,
                firstRefusal,
                new Result.Times(
                        mean(waited),
                        percentile95(waited),
                        mean(took),
                        percentile95(took),
                        makespan / 1e3,
                        fairness,
                        preemptions),
                curves);
    }

    private static double mean(double[] values) {
        return Arrays.stream(values).average().orElse(0);
    }

    private static double percentile95(double[] sorted) {
        return sorted.length == 0 ? 0 : sorted[(int) Math.ceil(0.95 * sorted.length) - 1];
    }
}
