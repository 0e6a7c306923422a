package dev.bobbin.node.process;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HostStatsTest {
    @Test
    void waitingForDisksIsIdleAndGuestsAreNotCountedTwice() {
        String meminfo =
                "MemTotal:  8192000 kB\nMemFree: 1024 kB\nMemAvailable: 2048000 kB\nSwapTotal: 4096 kB\nSwapFree: 1024 kB\n";
        String stat =
                "cpu  100 10 20 800 60 1 2 7 50 5\ncpu0 50 5 10 400 30 1 1 4 25 3\ncpu1 50 5 10 400 30 0 1 3 25 2\nctxt 9\n";

        assertThat(HostStats.parse(meminfo, stat)).isEqualTo(new HostStats(8000, 6000, 3, 2, 1000, 140));
    }
}
