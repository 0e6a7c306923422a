package dev.bobbin.itests.endurance;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.itests.rig.Footprint;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeapTrendTest {
    private static final long MB = 1 << 20;

    private static void judge(IntFunction<Footprint> sample) {
        HeapTrend.assertFlat(IntStream.range(0, 16).mapToObj(sample).toList());
    }

    @Test
    void warmingAndPeaksPass() {
        judge(time -> new Footprint((Math.min(time, 3) * 10 + time % 2 * 50) * MB, 70 + time % 3, 100));
    }

    @Test
    void eachKindOfLeakFails() {
        assertThatThrownBy(() -> judge(time -> new Footprint(time * MB, 70, 100)))
                .hasMessageContaining("the heap");
        assertThatThrownBy(() -> judge(time -> new Footprint(MB, 70 + time / 3, 100)))
                .hasMessageContaining("class loaders");
        assertThatThrownBy(() -> judge(time -> new Footprint(MB, 70, 3 * time))).hasMessageContaining("threads");
    }
}
