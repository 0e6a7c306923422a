package dev.bobbin.resourcemanager.service;

import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.kernel.protocol.KernelException;

/** Applies Hadoop's rule of who may administer the cluster. Thread-safe. */
public interface AdminService {
    /**
     * Makes a change on the caller's thread, and returns once it is durable. The outcome goes to the audit log.
     *
     * @param operation completes "User ann may not ..."
     * @throws KernelException unless the requester is in {@code yarn.admin.acl} or is the daemon's user, who can always undo a
     *     slip in that list
     */
    <T, E extends Exception> T perform(Requester requester, String operation, AuditLog.Work<T, E> change) throws E;
}
