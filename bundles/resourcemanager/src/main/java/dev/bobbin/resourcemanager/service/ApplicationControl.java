package dev.bobbin.resourcemanager.service;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.ContainerSignal;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.protocol.KernelException;

/**
 * Submits and changes applications. Each change is checked against the requester's rights, entered in the audit log, and durable
 * before it is answered. Refusals are {@link KernelException}s. Thread-safe.
 */
public interface ApplicationControl {
    /** An id to submit under, and the largest container that may be asked for now. */
    record NewApplication(ApplicationId id, Resources maximumAllocation) {}

    /** A submission in the form in which it has arrived. It is read on the requester's thread. */
    @FunctionalInterface
    interface EncodedSubmission<E extends Exception> {
        Submission read(User owner) throws E;
    }

    NewApplication create();

    /** A repeat by the same user does nothing. An application that no queue takes is not refused: it fails, with diagnostics. */
    <E extends Exception> void submit(Requester requester, ApplicationId id, EncodedSubmission<E> submission) throws E;

    /** Ends an application, unless it has ended. Like the other changes, it returns the application as it then is. */
    ApplicationReport kill(Requester requester, ApplicationId id, String diagnostics);

    /** The application is retried if its limit allows. */
    void failAttempt(Requester requester, AttemptId id);

    ApplicationReport move(Requester requester, ApplicationId id, String queue);

    /** The cluster's maximum may lower it. An application that has ended is left alone. */
    ApplicationReport prioritise(Requester requester, ApplicationId id, int priority);

    /** Sets when it is killed, in epoch milliseconds. Its queue may bring that forward. An application that has ended is left alone. */
    ApplicationReport expireAt(Requester requester, ApplicationId id, long deadline);

    /** Passes a signal to a container's node with its next heartbeat. Signals are not stored. */
    void signal(Requester requester, ContainerSignal signal);
}
