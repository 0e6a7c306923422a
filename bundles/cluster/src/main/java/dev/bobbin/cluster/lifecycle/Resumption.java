package dev.bobbin.cluster.lifecycle;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.EndedApplication;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.cluster.recovery.RecoveredState;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.LogStatus;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.ledger.QueueMigration;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The desk for taking up what earlier kernels have recorded. */
public final class Resumption {
    private static final Logger LOG = LoggerFactory.getLogger(Resumption.class);

    private final Kernel kernel;
    private final QueueRecords queueRecords;
    private final Chronicle chronicle;
    private final Applications applications;
    private final Attempts attempts;
    private final Clients clients;
    private final NodeTracker tracker;

    public Resumption(
            Kernel kernel,
            QueueRecords queueRecords,
            Chronicle chronicle,
            Applications applications,
            Attempts attempts,
            Clients clients,
            NodeTracker tracker) {
        this.kernel = kernel;
        this.queueRecords = queueRecords;
        this.chronicle = chronicle;
        this.applications = applications;
        this.attempts = attempts;
        this.clients = clients;
        this.tracker = tracker;
    }

    public void resume(RecoveredState memory, Recorder recorder) {
        kernel.ledger().enter(memory.epoch());
        chronicle.recordTo(recorder);
        queueRecords.resume(memory.queues(), recorder);
        Map<ApplicationId, Submission> submissions = new TreeMap<>();
        memory.submissions().forEach(submission -> submissions.put(submission.id(), submission));
        memory.ended().stream()
                .sorted(Comparator.comparingLong(ended -> ended.report().finishedAt()))
                .forEach(this::shelve);
        memory.live().stream()
                .sorted(Comparator.comparingLong(LiveApplication::submittedAt).thenComparing(LiveApplication::id))
                .forEach(live -> resume(live, Objects.requireNonNull(submissions.remove(live.id()))));
        submissions.values().forEach(this::submitAgain);
        tracker.resume(memory.nodes(), kernel.settings());
    }

    private void shelve(EndedApplication ended) {
        ApplicationReport report = ended.report();
        List<NodeId> nodes =
                ended.nodesUsed().stream().map(EndedApplication.UsedNode::id).toList();
        LogAggregation logs = new LogAggregation();
        if (report.logStatus() == LogStatus.SUCCEEDED || report.logStatus() == LogStatus.FAILED) {
            nodes.forEach(node -> logs.note(node, report.logStatus()));
        }
        logs.await(nodes, report.finishedAt());
        List<NodeSpec> used = ended.nodesUsed().stream()
                .map(node -> new NodeSpec(node.id(), node.httpPort(), "", PartitionView.DEFAULT, Resources.NONE, ""))
                .toList();
        applications.shelve(new Applications.Finished(report, ended.ownership(), ended.attempts(), used, logs));
    }

    /** Limits and access lists were checked when it was submitted, and are not checked again. */
    private void resume(LiveApplication live, Submission submission) {
        Ledger ledger = kernel.ledger();
        Applicant applicant = Admission.applicant(
                submission.ownership().owner(), submission.queue(), submission.name(), submission.tags());
        Queue leaf = QueueMigration.leaf(queueRecords.of(live.queue()), applicant, ledger.queues(), kernel.rules());
        ApplicationRecord application = attempts.enrol(
                submission,
                ledger.admit(live.id(), applicant, live.priority(), leaf),
                live.masterRows(),
                live.submittedAt());
        live.attempts().forEach(attempt -> application.begin(Attempt.resumed(attempt)));
        application.books.resume(new Application.Progress(application.attempt().id, 0, live.launchedAt() != 0, false));
        application.books.credit(live.resourceSeconds());
        application.state = live.state();
        application.finalStatus = live.finalStatus();
        application.diagnostics = live.diagnostics();
        application.launchedAt = live.launchedAt();
        application.finishedAt = live.finishedAt();
        application.failures.addAll(live.failures());
        application.masterBlacklist.addAll(live.masterBlacklist());
        application.preempted = live.preempted();
        application.preemptedMillis = live.preemptedMillis();
        if (live.expiresAt() != 0) {
            clients.expireAt(application, live.expiresAt());
        }
        Optional<String> lostLabel = live.masterRows().stream()
                .flatMap(row -> row.partition().stream())
                .filter(label ->
                        !live.state().isFinal() && ledger.partition(label).isEmpty())
                .findFirst();
        lostLabel.ifPresentOrElse(
                label -> attempts.fail(
                        application,
                        "The ResourceManager restarted without the node label '" + label + "' of its master."),
                () -> attempts.resume(application));
    }

    /** The earlier kernel stopped before it had decided, so the submitter has had no answer. */
    private void submitAgain(Submission submission) {
        try {
            clients.submit(submission);
        } catch (KernelException refusal) {
            LOG.info("Dropped the unanswered submission of {}: {}", submission.id(), refusal.getMessage());
            chronicle.forget(submission.id());
        }
    }
}
