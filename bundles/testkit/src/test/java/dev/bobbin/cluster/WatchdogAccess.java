package dev.bobbin.cluster;

import dev.bobbin.kernel.guard.Guarded;
import dev.bobbin.kernel.policy.PolicyRefusedException;
import java.util.Optional;

/** Lets a test without threads do what the watchdog does. */
public final class WatchdogAccess {
    private WatchdogAccess() {}

    public static Optional<PolicyRefusedException> recover(Cluster cluster, Guarded culprit, String cause) {
        return cluster.kernel.recover(culprit, cause);
    }
}
