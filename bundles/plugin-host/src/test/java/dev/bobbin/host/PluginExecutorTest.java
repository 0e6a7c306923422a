package dev.bobbin.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class PluginExecutorTest {
    private static final Duration AMPLE = Duration.ofMinutes(1);

    private final PluginExecutor executor = new PluginExecutor();

    @Test
    void anErrorIsAFailureLikeAnyOther() {
        assertThatThrownBy(() -> executor.call("a", AMPLE, () -> depth(0)))
                .isInstanceOf(PluginFailure.class)
                .hasMessage("threw java.lang.StackOverflowError");
        assertThat(executor.abandoned()).isZero();
    }

    private static int depth(int from) {
        return from < 0 ? 0 : depth(from + 1) + 1;
    }

    @Test
    void stuckThreadsAreCappedForTheirOwnerAloneUntilTheyReturn() {
        Semaphore gate = new Semaphore(0);
        for (int call = 0; call < PluginExecutor.MAX_ABANDONED; call++) {
            assertThatThrownBy(() -> executor.call("stuck", Duration.ofMillis(10), () -> {
                        gate.acquireUninterruptibly();
                        return true;
                    }))
                    .hasMessageStartingWith("did not return within 10 ms");
        }

        assertThatThrownBy(() -> executor.call("stuck", AMPLE, () -> 1)).hasMessageContaining("4 earlier calls");
        assertThat(executor.call("other", AMPLE, () -> 1)).isOne();
        assertThat(executor.abandoned()).isEqualTo(PluginExecutor.MAX_ABANDONED);

        gate.release(PluginExecutor.MAX_ABANDONED);
        await().until(() -> executor.abandoned() == 0);
        assertThat(executor.call("stuck", AMPLE, () -> 1)).isOne();
    }

    /** Tells of the stages in turn, one for each look, and then lets the work end. */
    private static boolean outlasts(OptionalLong... stages) {
        Iterator<OptionalLong> left = List.of(stages).iterator();
        Semaphore end = new Semaphore(0);
        PluginExecutor.Progress progress = new PluginExecutor.Progress() {
            @Override
            public Thread newThread(Runnable work) {
                return new Thread(work);
            }

            @Override
            public OptionalLong stage() {
                end.release(left.hasNext() ? 0 : 1);
                return left.hasNext() ? left.next() : OptionalLong.empty();
            }
        };
        return new PluginExecutor().call("owner", Duration.ofMillis(10), progress, () -> {
            end.acquire();
            return true;
        });
    }

    @Test
    void workIsNotGivenUpWhileItAdvancesOrIsOutsideThePlugin() {
        OptionalLong outside = OptionalLong.empty();
        assertThat(outlasts(outside, outside, outside, OptionalLong.of(1), OptionalLong.of(2), OptionalLong.of(3)))
                .isTrue();
        assertThatThrownBy(() ->
                        outlasts(Collections.nCopies(10_000, OptionalLong.of(1)).toArray(OptionalLong[]::new)))
                .hasMessageContaining("did not return within 10 ms");
    }
}
