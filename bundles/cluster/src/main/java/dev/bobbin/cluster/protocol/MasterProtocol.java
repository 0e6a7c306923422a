package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.Map;
import java.util.Set;

/**
 * Serves ApplicationMasters. Refusals are {@link KernelException}s. The caller vouches for the attempt's identity, and
 * filters out repeated heartbeats.
 */
public interface MasterProtocol {
    /** The node has accepted the master's container. Ignored if the attempt has moved on. */
    void launched(AttemptId attempt);

    /** The master's container could not be started, which fails the attempt. Ignored if the attempt has moved on. */
    void launchFailed(AttemptId attempt, String diagnostics);

    /** Registers a master that brings no constraints. */
    default Registration register(AttemptId attempt, MasterAddress address) {
        return register(attempt, address, Map.of());
    }

    /** Each constraint applies, beside its own, to every scheduling request of the attempt that has all the tags of its key. */
    Registration register(AttemptId attempt, MasterAddress address, Map<Set<String>, Constraint> constraints);

    /** Applies the first half of a heartbeat: all of it or, if any of it is refused, none. */
    void update(AttemptId attempt, MasterUpdate update);

    /** Hands over all that has happened since the last call, which proves that the last answer was received. */
    Allocation collect(AttemptId attempt);

    /**
     * Records the application's result; repeating it is harmless. A managed master keeps its container until it exits.
     *
     * @param trackingUrl where the application's history is, or empty
     */
    void finish(AttemptId attempt, FinalStatus status, String diagnostics, String trackingUrl);
}
