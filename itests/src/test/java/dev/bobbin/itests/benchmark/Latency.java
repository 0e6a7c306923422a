package dev.bobbin.itests.benchmark;

import dev.bobbin.itests.traffic.Traffic;
import java.time.Duration;
import java.time.Instant;
import java.util.function.DoubleConsumer;
import java.util.stream.DoubleStream;

/** How long one master waits on an idle cluster. */
record Latency() implements Measure {
    private static final Duration PAUSE = Duration.ofMillis(10);

    @Override
    public void prepare(Trial trial) throws Exception {
        call(trial.traffic(), trial.warming(), millis -> {}, millis -> {});
    }

    @Override
    public void run(Trial trial) throws Exception {
        DoubleStream.Builder grants = DoubleStream.builder();
        DoubleStream.Builder idleCalls = DoubleStream.builder();
        call(trial.traffic(), Trial.WINDOW.dividedBy(2), grants, idleCalls);
        trial.report("From request to grant, ms", Trial.median(grants.build().toArray()));
        trial.report(
                "A call that asks for nothing, ms",
                Trial.median(idleCalls.build().toArray()));
    }

    private static void call(Traffic traffic, Duration time, DoubleConsumer grants, DoubleConsumer idleCalls)
            throws Exception {
        for (Instant end = Instant.now().plus(time); Instant.now().isBefore(end); ) {
            grants.accept(1e3 * Trial.seconds(traffic::obtainOne));
            traffic.run(PAUSE);
            idleCalls.accept(1e3 * Trial.seconds(traffic::callIdly));
            traffic.run(PAUSE);
        }
    }
}
