package dev.bobbin.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class StartupTest {
    private final Thread command = Thread.currentThread();
    private final List<String> events = new CopyOnWriteArrayList<>();

    @Test
    void aStopLetsTheStartEndUndisturbedAndClosesWhatItStarted() {
        assertThatThrownBy(() -> Startup.<AutoCloseable>run(() -> {
                    command.interrupt();
                    while (command.getState() != Thread.State.TIMED_WAITING) {
                        Thread.onSpinWait();
                    }
                    events.add(Thread.interrupted() ? "disturbed" : "started");
                    return () -> events.add("closed");
                }))
                .isInstanceOf(InterruptedException.class);
        assertThat(events).containsExactly("started", "closed");
    }

    @Test
    void aStartThatWaitsForEverIsInterruptedAndItsFailureIsStillAStop() {
        Startup.Start<AutoCloseable> endless = () -> {
            command.interrupt();
            try {
                new CountDownLatch(1).await();
                return () -> {};
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
        assertThatThrownBy(() -> Startup.run(endless, Duration.ofMillis(10))).isInstanceOf(InterruptedException.class);
    }

    @Test
    void aFailureArrivesAsItWasThrown() {
        IOException failure = new IOException("The port is taken.");
        assertThatThrownBy(() -> Startup.run(() -> {
                    throw failure;
                }))
                .isSameAs(failure);
    }
}
