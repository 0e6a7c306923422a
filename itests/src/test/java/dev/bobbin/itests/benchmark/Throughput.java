package dev.bobbin.itests.benchmark;

import dev.bobbin.itests.traffic.Tally;
import dev.bobbin.itests.traffic.Traffic;
import java.time.Duration;
import java.time.Instant;

/** How many containers are granted, and at what cost. */
record Throughput() implements Measure {
    private static final Duration FILLING = Duration.ofSeconds(60);

    /** A make that is too slow to fill the cluster is measured as it is, and the running containers show that. */
    @Override
    public void prepare(Trial trial) throws Exception {
        Instant end = Instant.now().plus(FILLING);
        trial.traffic().await(() -> trial.isFilled() || Instant.now().isAfter(end));
        trial.traffic().run(trial.warming());
    }

    @Override
    public void run(Trial trial) throws Exception {
        Traffic traffic = trial.traffic();
        Duration cpu = trial.cpu();
        traffic.tally().cut();
        traffic.run(Trial.WINDOW);
        Tally.Span span = traffic.tally().cut();
        cpu = trial.cpu().minus(cpu);
        if (span.grants() == 0) {
            throw new IllegalStateException("No grant in " + Trial.WINDOW.toSeconds() + " s");
        }
        trial.report("Containers a second", 1e9 * span.grants() / span.length().toNanos());
        trial.report("CPU for each, µs", cpu.toNanos() / 1e3 / span.grants());
        trial.report(
                "Late heartbeats, %", span.heartbeats() == 0 ? 100 : 100.0 * span.lateHeartbeats() / span.heartbeats());
        if (!traffic.plan().life().isZero()) {
            trial.report("Running containers", traffic.held());
        }
    }
}
