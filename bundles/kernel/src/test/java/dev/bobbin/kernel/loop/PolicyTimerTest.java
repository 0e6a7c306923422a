package dev.bobbin.kernel.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.config.ThreadActivity;
import dev.bobbin.kernel.guard.Fallback;
import dev.bobbin.kernel.guard.Guarded;
import dev.bobbin.kernel.guard.GuardedScheduler;
import dev.bobbin.kernel.guard.WriterLease.Observation;
import dev.bobbin.kernel.policy.OutcomeFigures.PolicyTime;
import java.time.Duration;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class PolicyTimerTest {
    private static final Guarded SCHEDULER = new GuardedScheduler(Fallback.SCHEDULER);

    /** Five seconds, in the first half of which the writer is seen in a call, and has a part of a core. */
    private static PolicyTime time(IntUnaryOperator callAtLook, int percentOfCore, boolean isBlocked) {
        PolicyTimer timer = new PolicyTimer();
        for (int look = 1; look <= 100; look++) {
            timer.look(
                    look <= 50
                            ? Optional.of(new Observation(SCHEDULER, SCHEDULER, callAtLook.applyAsInt(look), 0))
                            : Optional.empty(),
                    new ThreadActivity(
                            Watchdog.TICK
                                    .multipliedBy((long) look * percentOfCore)
                                    .dividedBy(100),
                            isBlocked));
        }
        return timer.take(Duration.ofSeconds(5));
    }

    @Test
    void shortCallsCountForTheTimeThatTheyHadACore() {
        assertThat(time(look -> look, 100, false)).isEqualTo(new PolicyTime(Duration.ofMillis(2500), Duration.ZERO));
        assertThat(time(look -> look, 10, false)).isEqualTo(new PolicyTime(Duration.ofMillis(250), Duration.ZERO));
    }

    @Test
    void aLongCallCountsIfItBlocksOrHasHadAFairPartOfACore() {
        assertThat(time(look -> 1, 0, true).inLongCalls()).isEqualTo(Duration.ofMillis(2450));
        assertThat(time(look -> 1, 20, false).inLongCalls()).isEqualTo(Duration.ofMillis(2450));
        assertThat(time(look -> 1, 0, false)).isEqualTo(PolicyTime.NONE);
    }
}
