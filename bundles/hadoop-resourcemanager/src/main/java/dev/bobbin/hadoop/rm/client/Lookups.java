package dev.bobbin.hadoop.rm.client;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.kernel.protocol.KernelException;

/** Finds, on the kernel's thread, what a request names, or refuses the request. */
final class Lookups {
    private Lookups() {}

    static ApplicationReport application(Cluster kernel, ApplicationId id) {
        return kernel.reports().application(id).orElseThrow(() -> unknown(id));
    }

    static KernelException unknown(ApplicationId id) {
        return new KernelException(
                KernelException.Fault.UNKNOWN_APPLICATION,
                "The application " + id + " is unknown: it was not submitted here, or ended too long ago");
    }

    static AttemptReport attempt(Cluster kernel, AttemptId id) {
        application(kernel, id.application());
        return kernel.reports().attempts(id.application()).stream()
                .filter(attempt -> attempt.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new KernelException(
                        KernelException.Fault.UNKNOWN_ATTEMPT, "The attempt " + id + " is unknown"));
    }
}
