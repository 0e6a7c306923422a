package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.cluster.admission.QueueAdmission;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.cluster.recovery.RecoveredState;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.ledger.QueueMigration;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes up the applications that earlier kernels have recorded. */
public record ApplicationRecovery(
        Kernel kernel,
        ApplicationRecords applications,
        ApplicationLifecycle lifecycle,
        ClientHandler clients,
        QueueRecords queueRecords) {
    private static final Logger LOG = LoggerFactory.getLogger(ApplicationRecovery.class);

    public void resume(RecoveredState state, Recorder recorder) {
        kernel.ledger().setEpoch(state.epoch());
        kernel.ledger()
                .service()
                .restore(
                        state.service().stream()
                                .flatMap(shard -> shard.records().stream())
                                .toList(),
                        state.live().stream().map(LiveApplication::id));
        applications.recordTo(recorder);
        queueRecords.resume(state.queues(), recorder);
        Map<ApplicationId, Submission> submissions = new TreeMap<>();
        state.submissions().forEach(submission -> submissions.put(submission.id(), submission));
        state.ended().stream()
                .sorted(Comparator.comparingLong(ended -> ended.report().finishedAt()))
                .map(imported()::complete)
                .map(FinishedApplication::of)
                .forEach(applications::addFinished);
        state.live().stream()
                .sorted(Comparator.comparingLong(LiveApplication::submittedAt).thenComparing(LiveApplication::id))
                .forEach(live -> resume(live, Objects.requireNonNull(submissions.remove(live.id()))));
        submissions.values().forEach(submission -> submitAgain(submission, recorder));
    }

    private ImportedApplications imported() {
        return new ImportedApplications(kernel, clients.askValidator());
    }

    /** Limits and access lists were checked when it was submitted, and are not checked again. */
    private void resume(LiveApplication live, Submission submission) {
        Ledger ledger = kernel.ledger();
        Applicant applicant = QueueAdmission.applicant(
                submission.ownership().owner(), submission.queue(), submission.name(), submission.tags());
        String path = imported().path(live.queue(), applicant);
        Queue leaf = QueueMigration.leaf(queueRecords.of(path), applicant, ledger.queues(), kernel.rules());
        Application entry = ledger.admit(live.id(), applicant, live.priority(), leaf);
        boolean isComplete = ImportedApplications.isComplete(live, submission);
        List<AskRow> masterRows = isComplete ? live.masterRows() : imported().masterRows(submission, leaf);
        ApplicationRecord application = lifecycle.create(submission, entry, masterRows, live.submittedAt());
        application.restore(live);
        applications.enter(application, live.state());
        if (live.expiresAt() != 0) {
            clients.expireAt(application, live.expiresAt());
        }
        if (!isComplete) {
            applications.changed(application);
        }
        Optional<String> lostLabel = masterRows.stream()
                .flatMap(row -> row.partition().stream())
                .filter(label ->
                        !live.state().isFinal() && ledger.partition(label).isEmpty())
                .findFirst();
        lostLabel.ifPresentOrElse(
                label -> lifecycle.fail(
                        application,
                        "The ResourceManager restarted without the node label '" + label + "' of its master."),
                () -> lifecycle.resume(application));
    }

    /** The earlier kernel stopped before it had decided, so the submitter has had no answer. */
    private void submitAgain(Submission submission, Recorder recorder) {
        try {
            clients.submit(submission);
        } catch (KernelException refusal) {
            LOG.info("Dropped the unanswered submission of {}: {}", submission.id(), refusal.getMessage());
            recorder.forget(submission.id());
        }
    }
}
