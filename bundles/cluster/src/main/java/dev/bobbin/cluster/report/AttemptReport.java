package dev.bobbin.cluster.report;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.kernel.protocol.Grant;
import java.util.Optional;

/**
 * One run of an application's master.
 *
 * @param master its container; empty while it waits for one, and for an unmanaged master
 * @param address {@link MasterAddress#NONE} until it registers; the tracking URL is the latest that it gave
 */
public record AttemptReport(
        AttemptId id,
        State state,
        Optional<Grant> master,
        MasterAddress address,
        String diagnostics,
        long startedAt,
        long finishedAt) {
    /** The states of YARN's that an attempt can be seen in. */
    public enum State {
        /** It waits for the master's container. */
        SCHEDULED,
        ALLOCATED,
        /** It waits for the master to register. An unmanaged attempt starts here. */
        LAUNCHED,
        RUNNING,
        /** The master has unregistered, and has not exited. */
        FINISHING,
        FINISHED,
        FAILED,
        KILLED;

        public boolean isFinal() {
            return this == FINISHED || this == FAILED || this == KILLED;
        }
    }
}
