package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.Charge;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.protocol.Grant;
import java.util.Optional;

/** Hears of what must be done outside the kernel. It is called on the kernel's thread, so it must hand work off. */
public interface ClusterListener {
    /** An attempt exists from now on. An unmanaged master may register at once. */
    default void attemptStarted(AttemptId attempt, Submission submission) {}

    /** A master's container must be started. The answer is {@link MasterProtocol#launched} or {@link MasterProtocol#launchFailed}. */
    default void masterGranted(Grant master, Submission submission) {}

    /** A master has registered, and its application runs. */
    default void masterRegistered(AttemptId attempt) {}

    /**
     * An attempt is over, and its master's calls are refused from now on.
     *
     * @param master its container, if that may still be running; the node's next heartbeat will stop it in any case
     */
    default void attemptEnded(AttemptId attempt, Optional<Grant> master) {}

    /** An application has no further attempt, and holds nothing. */
    default void applicationEnded(ApplicationId application) {}

    /**
     * An application has ended, and the recorder has heard of it.
     *
     * @param last what it has not been charged yet; empty if no queue took it
     * @param containers how many this kernel has granted it, in all attempts
     */
    default void applicationSettled(ApplicationReport report, Optional<Charge> last, long containers) {}

    /** A grant, a completion or a rejection waits for an application's master to {@link MasterProtocol#collect} it. */
    default void allocationChanged(ApplicationId application) {}

    /** A node has expired or unregistered, and must register again to return. */
    default void nodeRemoved(NodeId node) {}

    /** A policy has failed, and the kernel's own stands in until another is adopted. */
    default void policyFailed(PolicyReport.Failure failure) {}
}
