package dev.bobbin.hadoop.rm.client;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.hadoop.security.Callers;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Lets a caller at an application, if the access lists do. */
record Guard(ClusterLoop kernel, Callers callers) {
    /** Runs a request on the kernel's thread, in one step with the check. */
    <T> T call(AccessControl.Right right, ApplicationId application, BiFunction<Cluster, User, T> request) {
        User caller = callers.current();
        boolean isFree = callers.subject().isEmpty();
        return kernel.call(k -> {
            if (!isFree && !k.access().may(caller, right, application)) {
                throw new KernelException(
                        KernelException.Fault.ACCESS_DENIED,
                        "User " + caller.name() + " cannot perform operation " + right + "_APP on " + application
                                + ": that is for its owner, those that its access list names, and the administrators"
                                + " of its queue and of the cluster.");
            }
            return request.apply(k, caller);
        });
    }

    <T> T view(ApplicationId application, Function<Cluster, T> request) {
        return call(AccessControl.Right.VIEW, application, (k, caller) -> request.apply(k));
    }

    void modify(ApplicationId application, BiConsumer<Cluster, User> request) {
        call(AccessControl.Right.MODIFY, application, (k, caller) -> {
            request.accept(k, caller);
            return true;
        });
    }
}
