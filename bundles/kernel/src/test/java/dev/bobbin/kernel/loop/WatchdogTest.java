package dev.bobbin.kernel.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.config.ThreadActivity;
import dev.bobbin.kernel.guard.Fallback;
import dev.bobbin.kernel.guard.Guarded;
import dev.bobbin.kernel.guard.GuardedCalculator;
import dev.bobbin.kernel.guard.GuardedScheduler;
import dev.bobbin.kernel.guard.WriterLease;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WatchdogTest {
    private static final Duration LIMIT = Watchdog.TICK.multipliedBy(10);
    private static final Guarded SCHEDULER = new GuardedScheduler(Fallback.SCHEDULER);
    private static final Guarded CALCULATOR = new GuardedCalculator(Fallback.CALCULATOR);

    private static final IntFunction<ThreadActivity> BLOCKED = look -> new ThreadActivity(Duration.ZERO, true);
    private static final IntFunction<ThreadActivity> RUNNING = withShareOfCore(100);

    private record Blame(Guarded policy, int look) {}

    private static IntFunction<ThreadActivity> withShareOfCore(int percent) {
        return look -> new ThreadActivity(
                Watchdog.TICK.multipliedBy((long) look * percent).dividedBy(100), false);
    }

    /** Who is blamed within a hundred looks, and at which. */
    private static Optional<Blame> blame(
            IntFunction<Optional<WriterLease.Observation>> observation, IntFunction<ThreadActivity> activity) {
        Watchdog watchdog = new Watchdog();
        return IntStream.range(0, 100)
                .mapToObj(look -> watchdog.look(observation.apply(look), activity.apply(look), LIMIT)
                        .map(policy -> new Blame(policy, look)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static Optional<WriterLease.Observation> inCall(long call) {
        return Optional.of(new WriterLease.Observation(SCHEDULER, SCHEDULER, call, 0));
    }

    @Test
    void noNumberOfShortCallsIsAHang() {
        assertThat(blame(look -> inCall(look * 1000L), RUNNING)).isEmpty();
    }

    @Test
    void aLongTurnInTheKernelsOwnCodeIsNobodysFault() {
        assertThat(blame(look -> Optional.empty(), RUNNING)).isEmpty();
    }

    @Test
    void aCallThatBlocksOrSpinsIsOutAtTheLimitEvenOnABusyMachine() {
        for (IntFunction<ThreadActivity> activity : List.of(BLOCKED, RUNNING, withShareOfCore(15))) {
            assertThat(blame(look -> inCall(1), activity)).contains(new Blame(SCHEDULER, 10));
        }
    }

    @Test
    void aThreadThatWaitsForACoreIsNotHung() {
        assertThat(blame(look -> inCall(1), withShareOfCore(0))).isEmpty();
        assertThat(blame(look -> inCall(look / 20), withShareOfCore(3))).isEmpty();
    }

    @Test
    void slowCallsThatEachStayUnderTheLimitAddUp() {
        assertThat(blame(look -> inCall(look / 5), RUNNING)).isPresent();
        assertThat(blame(look -> inCall(look / 5), BLOCKED)).isPresent();
    }

    @Test
    void anOccasionalSlowCallIsForgiven() {
        assertThat(blame(look -> inCall(look % 20 < 6 ? look / 20 * 20 : look), RUNNING))
                .isEmpty();
    }

    @Test
    void aNestedPolicyIsBlamedOnlyIfItIsTheSlowOne() {
        assertThat(blame(look -> Optional.of(new WriterLease.Observation(SCHEDULER, CALCULATOR, 1, look)), RUNNING))
                .map(Blame::policy)
                .contains(CALCULATOR);
        assertThat(blame(
                        look -> Optional.of(new WriterLease.Observation(SCHEDULER, CALCULATOR, 1, look * 100_000)),
                        RUNNING))
                .map(Blame::policy)
                .contains(SCHEDULER);
    }
}
