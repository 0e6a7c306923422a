package dev.bobbin.cluster.application;

import dev.bobbin.kernel.protocol.Completion;

/** A container's end, which its node keeps reporting until the master has heard of it. */
public final class PendingCompletion {
    private final Completion completion;
    private boolean isAcknowledged;

    public PendingCompletion(Completion completion) {
        this.completion = completion;
    }

    public Completion completion() {
        return completion;
    }

    void acknowledge() {
        isAcknowledged = true;
    }

    public boolean isAcknowledged() {
        return isAcknowledged;
    }
}
