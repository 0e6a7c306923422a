package dev.bobbin.cluster;

import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.kernel.scheduling.Kernel;

/** Records, now and then, what changes too often to be recorded each time. It sets no timer, since any call leads to a round. */
final class Checkpoints {
    private static final long STATE_INTERVAL_MILLIS = 10_000;

    private final Kernel kernel;
    private Recorder recorder = Recorder.NONE;
    private long statesDueAt;

    Checkpoints(Kernel kernel) {
        this.kernel = kernel;
    }

    void recordTo(Recorder next) {
        recorder = next;
    }

    /** Records what is due. */
    void catchUp() {
        if (recorder == Recorder.NONE) {
            return;
        }
        long now = kernel.timers().now();
        if (now >= statesDueAt) {
            statesDueAt = now + STATE_INTERVAL_MILLIS;
            recordStates();
        }
    }

    void recordAll() {
        recordStates();
    }

    private void recordStates() {
        kernel.lifecycle().takeChanged().forEach(recorder::policy);
    }
}
