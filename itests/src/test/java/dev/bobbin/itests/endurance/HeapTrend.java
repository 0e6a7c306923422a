package dev.bobbin.itests.endurance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Footprint;
import java.util.List;
import java.util.function.ToLongFunction;

/** Judges the footprints of one daemon, taken at even intervals. */
final class HeapTrend {
    static final int LEAST_SAMPLES = 8;

    /** What a history or a cache may still gain. */
    private static final long SLACK_BYTES = 4 << 20;

    private static final int SLACK_THREADS = 20;

    private HeapTrend() {}

    /** The first quarter is for warming. The least of the last quarter is held against the least of the second, so that no passing peak counts. */
    static void assertFlat(List<Footprint> samples) {
        assertThat(samples).hasSizeGreaterThanOrEqualTo(LEAST_SAMPLES);
        int quarter = samples.size() / 4;
        List<Footprint> early = samples.subList(quarter, 2 * quarter);
        List<Footprint> late = samples.subList(samples.size() - quarter, samples.size());
        assertThat(least(late, Footprint::heapBytes))
                .as("the heap in %s", samples)
                .isLessThanOrEqualTo(least(early, Footprint::heapBytes) + SLACK_BYTES);
        assertThat(least(late, Footprint::bundleLoaders))
                .as("class loaders in %s", samples)
                .isLessThanOrEqualTo(least(early, Footprint::bundleLoaders) + 1);
        assertThat(least(late, Footprint::threads))
                .as("threads in %s", samples)
                .isLessThanOrEqualTo(least(early, Footprint::threads) + SLACK_THREADS);
    }

    private static long least(List<Footprint> samples, ToLongFunction<Footprint> figure) {
        return samples.stream().mapToLong(figure).min().orElseThrow();
    }
}
