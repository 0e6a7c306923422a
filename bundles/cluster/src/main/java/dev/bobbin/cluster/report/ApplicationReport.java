package dev.bobbin.cluster.report;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.Usage;
import java.util.Optional;
import java.util.Set;

/**
 * An application.
 *
 * @param queue the full path, or what was asked for if no queue took it
 * @param diagnostics why it ended, or else why it waits
 * @param attempt the latest; empty if no queue took the application
 * @param partition the label for asks that have none, as submitted
 * @param masterPartition the label for the master's container, as submitted
 * @param expiresAt the end of its lifetime
 * @param queueShare its usage as a fraction of its queue's guarantee
 * @param clusterShare its usage as a fraction of the cluster
 * @param resourceSeconds what it has held, summed over time
 * @param preemptedSeconds the part of that which was held by containers that were then preempted
 */
public record ApplicationReport(
        ApplicationId id,
        String user,
        String name,
        String type,
        String queue,
        int priority,
        Set<String> tags,
        boolean isUnmanaged,
        State state,
        FinalStatus finalStatus,
        float progress,
        String diagnostics,
        Optional<AttemptReport> attempt,
        Optional<String> partition,
        Optional<String> masterPartition,
        long submittedAt,
        long launchedAt,
        long finishedAt,
        long expiresAt,
        Usage usage,
        double queueShare,
        double clusterShare,
        Resources resourceSeconds,
        Preempted preempted,
        Resources preemptedSeconds,
        LogStatus logStatus) {
    /** The states of YARN's that an application can be seen in. */
    public enum State {
        /** No master is registered. */
        ACCEPTED,
        RUNNING,
        /** The master has unregistered, whatever its final status. */
        FINISHED,
        FAILED,
        KILLED;

        public boolean isFinal() {
            return this != ACCEPTED && this != RUNNING;
        }
    }

    /** What an application has lost to preemption. */
    public record Preempted(Resources resources, int masters, int others) {
        public static final Preempted NONE = new Preempted(Resources.NONE, 0, 0);
    }

    /** The one thing that changes after an application has ended. */
    public ApplicationReport withLogStatus(LogStatus status) {
        return with(queue, status);
    }

    public ApplicationReport withQueue(String path) {
        return with(path, logStatus);
    }

    private ApplicationReport with(String path, LogStatus status) {
        return new ApplicationReport(
                id,
                user,
                name,
                type,
                path,
                priority,
                tags,
                isUnmanaged,
                state,
                finalStatus,
                progress,
                diagnostics,
                attempt,
                partition,
                masterPartition,
                submittedAt,
                launchedAt,
                finishedAt,
                expiresAt,
                usage,
                queueShare,
                clusterShare,
                resourceSeconds,
                preempted,
                preemptedSeconds,
                status);
    }
}
