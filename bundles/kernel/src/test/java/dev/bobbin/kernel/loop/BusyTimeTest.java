package dev.bobbin.kernel.loop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BusyTimeTest {
    private final BusyTime busyTime = new BusyTime();

    private static long seconds(double amount) {
        return (long) (amount * 1e9);
    }

    @Test
    void aYoungThreadIsJudgedByItsWholeLife() {
        busyTime.record(seconds(0.5), seconds(2.5));
        assertThat(busyTime.busyShare(seconds(8))).isEqualTo(0.25);
    }

    @Test
    void onlyTheLastMinuteCounts() {
        busyTime.record(0, seconds(500));
        assertThat(busyTime.busyShare(seconds(500))).isEqualTo(1);
        assertThat(busyTime.busyShare(seconds(529.5))).isBetween(0.5, 0.51);
        assertThat(busyTime.busyShare(seconds(560))).isZero();
    }
}
