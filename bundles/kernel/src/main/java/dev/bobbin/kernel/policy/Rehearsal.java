package dev.bobbin.kernel.policy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.QueueReport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A copy of a cluster, in virtual time, on which policies can be tried. It begins under the kernel's own policies, but
 * with the queues and shares that were in force and the same resource types enforced. Nothing here guards against a
 * hang, so run it on a thread that can be given up.
 */
public interface Rehearsal {
    /** The most containers that {@link #run} grants. */
    int MAX_GRANTS = 20_000;

    /** Puts a policy in force. It must be an instance that no other kernel has. */
    void adopt(PreparedPolicy policy);

    /** The root of the queue tree in each partition, by the partition's name. */
    Map<String, QueueReport> queues();

    /** Where each application is, in order of submission. */
    Map<ApplicationId, Assignment> assignments();

    /** Adds a few nodes, and in every queue more demand than they can meet. Its applications' ids begin with {@code application_0_}. */
    void addLoad();

    /** A thread for one step, whose calls into policies are numbered. */
    Thread newThread(Runnable step);

    /** The number of the call that the latest such thread is in; empty while it runs the kernel's code. Any thread may ask. */
    OptionalLong callInProgress();

    /** Ends a share of the containers other than masters, the same in every rehearsal of one snapshot. */
    void release(double share);

    /** Schedules for a time, during which nothing is asked for and nothing ends by itself. */
    Outcome run(Duration time);

    /** What has come of its decisions since the last call. The first call starts the measuring. */
    OutcomeFigures figures();

    /** Closes its policies. */
    void close();

    /** An application's queue, by its path. */
    record Assignment(String queue, boolean isDraining) {}

    /**
     * What was decided in one {@link #run}.
     *
     * @param preempted the containers that were killed, and those that are warned at the end
     * @param failures of the policies, since the rehearsal began
     */
    record Outcome(List<Grant> granted, List<Grant> preempted, List<PolicyReport.Failure> failures) {}
}
