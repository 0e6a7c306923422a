package dev.bobbin.resourcemanager.client;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.AccessControl.Right;
import dev.bobbin.cluster.protocol.ClientProtocol;
import dev.bobbin.cluster.protocol.ContainerSignal;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.ApplicationControl;
import dev.bobbin.resourcemanager.service.Requester;
import java.util.function.BiConsumer;

/** Makes each change in one turn with its access check, and notes it in the audit log. */
record ApplicationController(
        ClusterLoop loop, ApplicationStore store, Authorizer authorizer, Submissions submissions, AuditLog audit)
        implements ApplicationControl {
    @Override
    public NewApplication create() {
        return loop.call(cluster -> new NewApplication(
                cluster.clients().newApplication(), cluster.reports().cluster().maximumAllocation()));
    }

    @Override
    public <E extends Exception> void submit(Requester requester, ApplicationId id, EncodedSubmission<E> submission)
            throws E {
        audit.record(requester.event("submit", id), () -> {
            // Clients learn of a rejection from the report, so the request itself succeeds.
            submissions
                    .submit(submission.read(authorizer.withGroups(requester.name())))
                    .filter(application -> application.attempt().isEmpty())
                    .ifPresent(rejected -> audit.note(
                            new AuditLog.Event(rejected.user(), "", "admit", id.toString()),
                            false,
                            rejected.diagnostics()));
            return true;
        });
    }

    @Override
    public ApplicationReport kill(Requester requester, ApplicationId id, String diagnostics) {
        return change(requester, requester.event("kill", id), id, (clients, before) -> clients.kill(id, diagnostics));
    }

    @Override
    public void failAttempt(Requester requester, AttemptId id) {
        change(
                requester,
                requester.event("fail", id),
                id.application(),
                (clients, before) -> clients.failAttempt(id, "Failed by " + requester.describe()));
    }

    @Override
    public ApplicationReport move(Requester requester, ApplicationId id, String queue) {
        // The administrator's token has no name that a queue could list, so it moves as the owner.
        User mover = authorizer.user(
                requester.channel() == Requester.Channel.ADMIN_TOKEN
                        ? authorizer.require(requester, Right.MODIFY, id).user()
                        : requester.name());
        return change(
                requester,
                requester.event("move", id),
                id,
                (clients, before) -> clients.move(id, queue.strip(), mover));
    }

    @Override
    public ApplicationReport prioritise(Requester requester, ApplicationId id, int priority) {
        return change(requester, requester.event("prioritise", id), id, (clients, before) -> {
            if (!before.state().isFinal()) {
                clients.prioritise(id, priority);
            }
        });
    }

    @Override
    public ApplicationReport expireAt(Requester requester, ApplicationId id, long deadline) {
        return change(requester, requester.event("set lifetime", id), id, (clients, before) -> {
            if (!before.state().isFinal()) {
                clients.expireAt(id, deadline);
            }
        });
    }

    @Override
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
        return authorizer.call(requester, Right.MODIFY, id, cluster -> {
            ApplicationReport before =
                    cluster.reports().outline(id).orElseThrow(() -> Authorizer.unknown(requester, id));
            change.accept(cluster.clients(), before);
            return cluster.reports().outline(id).orElse(before);
        });
    }
}
