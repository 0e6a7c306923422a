package dev.bobbin.cluster.lifecycle;

import dev.bobbin.kernel.protocol.Completion;

/** A container's end, which its node keeps reporting until the master has heard of it. */
final class Ending {
    private final Completion completion;
    private boolean isAcknowledged;

    Ending(Completion completion) {
        this.completion = completion;
    }

    Completion completion() {
        return completion;
    }

    void acknowledge() {
        isAcknowledged = true;
    }

    boolean isAcknowledged() {
        return isAcknowledged;
    }
}
