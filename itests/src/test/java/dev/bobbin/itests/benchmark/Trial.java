package dev.bobbin.itests.benchmark;

import dev.bobbin.itests.rig.ManagersUnderLoad;
import dev.bobbin.itests.traffic.Plan;
import dev.bobbin.itests.traffic.Traffic;
import java.time.Duration;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.DoubleStream;

/**
 * One load on one make.
 *
 * @param warming how long the traffic runs before anything is measured
 * @param figures takes the name of each, with its unit, and a value
 */
record Trial(ManagersUnderLoad managers, Traffic traffic, Duration warming, ObjDoubleConsumer<String> figures) {
    /** How long a run measures. */
    static final Duration WINDOW = Duration.ofSeconds(Integer.getInteger("measure", 10));

    /** Shrinks every load, to try the benchmark itself. */
    static final int DIVISOR = Integer.getInteger("shrink", 1);

    /** Something to time. */
    interface Action {
        void perform() throws Exception;
    }

    /** Whether the containers that last have been granted, all but a tenth, or as many as fit. */
    boolean isFilled() {
        Plan plan = traffic.plan();
        return plan.life().isZero() || traffic.held() >= Math.min(0.9 * plan.containers(), 128.0 * plan.nodes());
    }

    /** Waits until it is filled, and then for the end of the warming. */
    void settle() throws Exception {
        traffic.await(this::isFilled);
        traffic.run(warming);
    }

    void report(String figure, double value) {
        figures.accept(figure, value);
    }

    /** The ResourceManager's, so far. */
    Duration cpu() {
        return managers.daemon().handle().info().totalCpuDuration().orElseThrow();
    }

    static double seconds(Action action) throws Exception {
        long began = System.nanoTime();
        action.perform();
        return (System.nanoTime() - began) / 1e9;
    }

    static double median(double[] values) {
        double[] sorted = DoubleStream.of(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
