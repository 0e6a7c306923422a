package dev.bobbin.resourcemanager.service;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cluster.protocol.AccessControl.Right;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.List;

/** Answers who may do what, for what is not served by the other services. Those make their own checks. Thread-safe. */
public interface AccessChecks {
    /** What a user may do with a queue. */
    record QueueRights(String path, boolean maySubmit, boolean mayAdminister) {}

    /**
     * An application to which the requester has a right.
     *
     * @throws KernelException if it has none, or the id is unknown
     */
    ApplicationReport require(Requester requester, Right right, ApplicationId id);

    boolean may(Requester requester, Right right, ApplicationId id);

    /** For every queue, in tree order. */
    List<QueueRights> queueRights(Requester requester);

    /**
     * True for the daemon's user, and for those that {@code yarn.admin.acl} names other than by {@code *}. That is Hadoop's default,
     * and must not be enough to run code in the ResourceManager.
     */
    boolean isNamedAdministrator(String user);

    /**
     * Makes a change on the caller's thread, and enters the outcome in the audit log.
     *
     * @param operation completes "User ann may not ..."
     * @throws KernelException unless the requester is in {@code yarn.admin.acl} or is the daemon's user, who can always undo a
     *     slip in that list
     */
    <T, E extends Exception> T asAdministrator(Requester requester, String operation, AuditLog.Work<T, E> change)
            throws E;
}
