package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.ledger.FailedMasters;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** Decides whether, and where, an application gets another master. */
record AttemptRetries(Supplier<ClusterSettings> settings) {
    /** The cluster's doing, not the application's. */
    private static final Set<Integer> NOT_COUNTED = Set.of(
            ExitStatus.ABORTED, ExitStatus.DISKS_FAILED, ExitStatus.PREEMPTED, ExitStatus.STOPPED_BY_RESOURCE_MANAGER);

    int limit(Submission submission) {
        int own = submission.retries().maxAttempts();
        ClusterSettings limits = settings.get();
        return submission.isUnmanaged() ? 1 : Math.min(own > 0 ? own : limits.maxAttempts(), limits.attemptCeiling());
    }

    /** Counts a failure of the current attempt, and returns whether another may follow. */
    boolean allowsRetry(ApplicationRecord application, int exitStatus, long now) {
        if (!NOT_COUNTED.contains(exitStatus)) {
            application.failures.add(now);
        }
        Submission.Retries retries = application.submission.retries();
        retries.failureWindow().ifPresent(window -> application.failures.removeIf(at -> now - at > window.toMillis()));
        int limit = limit(application.submission);
        return limit > 1 && application.failures.size() < limit;
    }

    /** What the next master should keep away from. */
    FailedMasters failedMasters(ApplicationRecord application, IntSupplier clusterHosts) {
        Set<String> hosts = application.masterBlacklist;
        if (hosts.isEmpty() || !settings.get().avoidsFailingNodes()) {
            return FailedMasters.NONE;
        }
        boolean areFew = hosts.size() < settings.get().masterBlacklistShare() * clusterHosts.getAsInt();
        return new FailedMasters(hosts, application.lastMasterNode(), areFew);
    }

    /** Whether a master's exit may be its host's fault. YARN's other statuses name other causes. */
    static boolean mayBeHostsFault(int exitStatus) {
        return exitStatus > 0 || exitStatus == ExitStatus.NONE || exitStatus == ExitStatus.DISKS_FAILED;
    }
}
