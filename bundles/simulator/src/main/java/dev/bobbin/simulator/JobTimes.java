package dev.bobbin.simulator;

import java.util.OptionalLong;

/**
 * What became of one job of a replay, in milliseconds on its trace's clock.
 *
 * @param start when it got its first container, which may be its master's; empty if it got none
 * @param end empty if it did not run to its end
 * @param ideal how long it takes if it never waits
 */
public record JobTimes(String id, long submit, OptionalLong start, OptionalLong end, long ideal) {
    /** Shorter jobs count as this long, or they would decide the mean slowdown alone. */
    private static final long SLOWDOWN_BOUND_MILLIS = 10_000;

    JobTimes startedAt(long time) {
        return start.isPresent() ? this : new JobTimes(id, submit, OptionalLong.of(time), end, ideal);
    }

    JobTimes endedAt(long time) {
        return new JobTimes(id, submit, start, OptionalLong.of(time), ideal);
    }

    /** Like those below, only for a job that has ended. */
    long took() {
        return end.orElseThrow() - submit;
    }

    double speed() {
        return took() == 0 ? 1 : (double) ideal / took();
    }

    double boundedSlowdown() {
        return Math.max(1, (double) took() / Math.max(ideal, SLOWDOWN_BOUND_MILLIS));
    }
}
