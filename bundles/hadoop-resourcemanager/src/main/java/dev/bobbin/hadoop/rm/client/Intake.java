package dev.bobbin.hadoop.rm.client;

import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.SubmissionForm;
import dev.bobbin.resourcemanager.token.DelegationTokenRenewer;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationSubmissionContextProto;

/** Takes in applications, however they are submitted. Thread-safe. */
public final class Intake {
    private final ClusterLoop kernel;
    private final AuditLog audit;
    private final ApplicationStore archive;
    private final SubmissionReader reader;
    private final FormReader forms;
    private final Optional<DelegationTokenRenewer> renewer;
    private final Backlog backlog = new Backlog();

    /** Make it before the kernel resumes, so that it counts the applications that are recovered. */
    public Intake(
            ClusterLoop kernel,
            ApplicationStore archive,
            Messages messages,
            Configuration configuration,
            Optional<DelegationTokenRenewer> renewer) {
        this.kernel = kernel;
        audit = new AuditLog(configuration.stateDirectory());
        this.archive = archive;
        this.renewer = renewer;
        reader = new SubmissionReader(messages, configuration.settings());
        forms = new FormReader(messages.resources());
        kernel.run(k -> k.listen(backlog));
    }

    void submit(ApplicationSubmissionContextProto context, User user) throws YarnException, IOException {
        Submission submission = reader.read(context, user);
        if (renewer.isPresent()) {
            renewer.get().verify(submission);
        }
        backlog.admit(submission, () -> {
            synchronized (this) {
                if (kernel.call(k -> k.reports().outline(submission.id())).isEmpty()) {
                    archive.add(submission);
                    try {
                        kernel.run(k -> k.clients().submit(submission));
                    } catch (KernelException refusal) {
                        archive.withdraw(submission.id());
                        throw refusal;
                    }
                }
            }
        });
        kernel.call(k -> k.reports().outline(submission.id()))
                .ifPresent(application -> checkOutcome(application, user));
    }

    private void checkOutcome(ApplicationReport application, User user) {
        if (!application.user().equals(user.name())) {
            throw new KernelException(
                    KernelException.Fault.INVALID_REQUEST, application.id() + " is another user's. Get a new id.");
        }
        // Hadoop's clients learn of this from the report, so the call itself succeeds.
        if (application.attempt().isEmpty()) {
            audit.note(
                    new AuditLog.Event(
                            user.name(), "", "admit", application.id().toString()),
                    false,
                    application.diagnostics());
        }
    }

    /** Every refusal is a {@link KernelException}. */
    public void submit(SubmissionForm form, User user) {
        try {
            submit(forms.read(form), user);
        } catch (YarnException | IOException | IllegalArgumentException e) {
            throw new KernelException(KernelException.Fault.INVALID_REQUEST, Causes.summary(e));
        }
    }
}
