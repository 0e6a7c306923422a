package dev.bobbin.resourcemanager.service;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.cluster.protocol.Registration;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.Map;
import java.util.Set;

/**
 * Serves the applications' masters. The caller makes one master's calls one at a time, and passes on no repeated heartbeat.
 * Refusals are {@link KernelException}s.
 */
public interface MasterService {
    /** Returns once the registration is durable. If it cannot be stored, the call can be repeated. */
    Registration register(AttemptId attempt, MasterAddress address, Map<Set<String>, Constraint> constraints);

    /** A heartbeat. New asks wait for one scheduling round, and the answer has what that round granted. */
    Allocation allocate(AttemptId attempt, MasterUpdate update);

    /** Returns once the application's result is durable. The tracking URL may be empty. */
    void finish(AttemptId attempt, FinalStatus status, String diagnostics, String trackingUrl);
}
