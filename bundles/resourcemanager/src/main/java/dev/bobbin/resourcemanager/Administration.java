package dev.bobbin.resourcemanager;

import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.AdminService;
import dev.bobbin.resourcemanager.service.Requester;

/** Checks, stores and audits administrators' changes. */
record Administration(ClusterLoop loop, ApplicationStore store, Identities identities, AuditLog audit)
        implements AdminService {
    @Override
    public <T, E extends Exception> T perform(Requester requester, String operation, AuditLog.Work<T, E> change)
            throws E {
        return audit.<T, E>record(requester.event(operation, ""), () -> {
            if (!isAdministrator(requester.name())) {
                throw new KernelException(
                        KernelException.Fault.ACCESS_DENIED,
                        "User " + requester.name() + " may not " + operation
                                + ": that is for those in yarn.admin.acl.");
            }
            T result = change.run();
            store.syncAll();
            return result;
        });
    }

    private boolean isAdministrator(String name) {
        User user = identities.user(name);
        return name.equals(identities.daemonUser())
                || loop.call(cluster -> cluster.access().isAdministrator(user));
    }
}
