package dev.bobbin.kernel.scheduling;

import java.util.function.LongSupplier;

/** Bounds a run of calls into the ranker, which may be slow. A short run never reads the clock. */
final class TimeSlice {
    private static final int STEPS_PER_CLOCK_READING = 64;
    private static final long MAX_MILLIS = 2;

    private final LongSupplier clock;
    private int steps;
    private long startedAt;
    private long elapsed;

    TimeSlice(LongSupplier clock) {
        this.clock = clock;
    }

    void restart() {
        steps = 0;
        elapsed = 0;
    }

    void step() {
        if (++steps % STEPS_PER_CLOCK_READING == 0) {
            long now = clock.getAsLong();
            startedAt = steps == STEPS_PER_CLOCK_READING ? now : startedAt;
            elapsed = now - startedAt;
        }
    }

    boolean isHalfOver() {
        return elapsed >= MAX_MILLIS / 2;
    }

    boolean isOver() {
        return elapsed >= MAX_MILLIS;
    }
}
