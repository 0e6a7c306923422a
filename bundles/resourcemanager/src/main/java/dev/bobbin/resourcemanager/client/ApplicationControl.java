package dev.bobbin.resourcemanager.client;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.AccessControl.Right;
import dev.bobbin.cluster.protocol.ClientProtocol;
import dev.bobbin.cluster.protocol.ContainerSignal;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.util.function.BiConsumer;

/**
 * Submits and changes applications. Each change is checked against the requester's rights, entered in the audit log, and durable
 * before it is answered. Refusals are {@link KernelException}s. Thread-safe.
 */
public final class ApplicationControl {
    /** An id to submit under, and the largest container that may be asked for now. */
    public record NewApplication(ApplicationId id, Resources maximumAllocation) {}

    /** A submission in the form in which it has arrived. It is read on the requester's thread. */
    @FunctionalInterface
    public interface EncodedSubmission<E extends Exception> {
        Submission read(User owner) throws E;
    }

    private final ClusterLoop loop;
    private final ApplicationStore store;
    private final AccessChecks access;
    private final Submissions submissions;
    private final AuditLog audit;

    ApplicationControl(
            ClusterLoop loop, ApplicationStore store, AccessChecks access, Submissions submissions, AuditLog audit) {
        this.loop = loop;
        this.store = store;
        this.access = access;
        this.submissions = submissions;
        this.audit = audit;
    }

    public NewApplication create() {
        return loop.call(cluster -> new NewApplication(
                cluster.clients().newApplication(), cluster.reports().maximumAllocation()));
    }

    /** A repeat by the same user does nothing. An application that no queue takes is not refused: it fails, with diagnostics. */
    public <E extends Exception> void submit(Requester requester, ApplicationId id, EncodedSubmission<E> submission)
            throws E {
        audit.record(requester.event("submit", id), () -> {
            // Clients learn of a rejection from the report, so the request itself succeeds.
            submissions
                    .submit(submission.read(access.withGroups(requester.name())), requester.address())
                    .filter(application -> application.attempt().isEmpty())
                    .ifPresent(rejected -> audit.note(
                            new AuditLog.Event(rejected.user(), "", "admit", id.toString()),
                            false,
                            rejected.diagnostics()));
            return true;
        });
    }

    /** Ends an application, unless it has ended. Like the other changes, it returns the application as it then is. */
    public ApplicationReport kill(Requester requester, ApplicationId id, String diagnostics) {
        return change(requester, requester.event("kill", id), id, (clients, before) -> clients.kill(id, diagnostics));
    }

    /** The application is retried if its limit allows. */
    public void failAttempt(Requester requester, AttemptId id) {
        change(
                requester,
                requester.event("fail", id),
                id.application(),
                (clients, before) -> clients.failAttempt(id, "Failed by " + requester.describe()));
    }

    public ApplicationReport move(Requester requester, ApplicationId id, String queue) {
        // The administrator's token has no name that a queue could list, so it moves as the owner.
        User mover = access.user(
                requester.channel() == Requester.Channel.ADMIN_TOKEN
                        ? access.require(requester, Right.MODIFY, id).user()
                        : requester.name());
        return change(
                requester,
                requester.event("move", id),
                id,
                (clients, before) -> clients.move(id, queue.strip(), mover));
    }

    /** The cluster's maximum may lower it. An application that has ended is left alone. */
    public ApplicationReport prioritise(Requester requester, ApplicationId id, int priority) {
        User user = access.user(requester.name());
        return change(requester, requester.event("prioritise", id), id, (clients, before) -> {
            if (!before.state().isFinal()) {
                if (requester.channel() != Requester.Channel.ADMIN_TOKEN) {
                    clients.requirePriority(id, priority, user);
                }
                clients.prioritise(id, priority);
            }
        });
    }

    /** Sets when it is killed, in epoch milliseconds. Its queue may bring that forward. An application that has ended is left alone. */
    public ApplicationReport expireAt(Requester requester, ApplicationId id, long deadline) {
        return change(requester, requester.event("set lifetime", id), id, (clients, before) -> {
            if (!before.state().isFinal()) {
                clients.expireAt(id, deadline);
            }
        });
    }

    /** Passes a signal to a container's node with its next heartbeat. Signals are not stored. */
    public void signal(Requester requester, ContainerSignal signal) {
        ContainerId id = signal.container();
        audit.record(
                requester.event("signal", id),
                () -> apply(requester, id.application(), (clients, before) -> clients.signal(signal)));
    }

    /** It waits for the store even if nothing has changed, since it may be the repeat of a change that could not be stored. */
    private ApplicationReport change(
            Requester requester,
            AuditLog.Event event,
            ApplicationId id,
            BiConsumer<ClientProtocol, ApplicationReport> change) {
        return audit.record(event, () -> {
            ApplicationReport after = apply(requester, id, change);
            store.sync();
            return after;
        });
    }

    private ApplicationReport apply(
            Requester requester, ApplicationId id, BiConsumer<ClientProtocol, ApplicationReport> change) {
        return access.call(requester, Right.MODIFY, id, cluster -> {
            ApplicationReport before =
                    cluster.reports().outline(id).orElseThrow(() -> AccessChecks.unknown(requester, id));
            change.accept(cluster.clients(), before);
            return cluster.reports().outline(id).orElse(before);
        });
    }
}
