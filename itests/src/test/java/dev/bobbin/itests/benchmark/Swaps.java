package dev.bobbin.itests.benchmark;

import dev.bobbin.itests.traffic.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.DoubleAccumulator;

/** Changes of the scheduler, a second apart. The change back to {@code capacity} is not measured. */
record Swaps(List<String> schedulers) implements Measure {
    private static final Duration BETWEEN = Duration.ofSeconds(1);

    @Override
    public void run(Trial trial) throws Exception {
        Traffic traffic = trial.traffic();
        boolean isGranting = traffic.plan().life().isZero();
        if (isGranting) {
            traffic.tally().cut();
            traffic.run(BETWEEN.multipliedBy(schedulers.size()));
            trial.report(
                    "Longest without a grant before them, ms",
                    traffic.tally().cut().longestGap().toMillis());
        }
        DoubleAccumulator pause = new DoubleAccumulator(Math::max, 0);
        double longest = 0;
        for (String scheduler : schedulers) {
            longest = Math.max(
                    longest,
                    Trial.seconds(() -> pause.accumulate(trial.managers()
                            .use(scheduler)
                            .required("pauseMillis")
                            .asDouble())));
            traffic.run(BETWEEN);
        }
        if (isGranting) {
            trial.report(
                    "Longest without a grant, ms",
                    traffic.tally().cut().longestGap().toMillis());
        }
        trial.report("The writer's longest pause, ms", pause.get());
        trial.report("Until it is in force, s", longest);
        trial.managers().use("capacity");
        traffic.run(BETWEEN);
    }
}
