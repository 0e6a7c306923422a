package dev.bobbin.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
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
}
