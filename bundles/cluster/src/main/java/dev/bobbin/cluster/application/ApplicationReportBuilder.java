package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.EndedContainers;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.LogStatus;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Copies applications into reports. It runs no plugin code, and so may be called while the ledger is changing. */
public record ApplicationReportBuilder(
        Kernel kernel, Supplier<ClusterSettings> settings, ApplicationRecords applications) {

    /** In order of submission. */
    public List<ApplicationId> ids() {
        record Entry(long submittedAt, ApplicationId id) {}
        Stream<Entry> finished = applications.finished().stream()
                .map(FinishedApplication::report)
                .map(report -> new Entry(report.submittedAt(), report.id()));
        return Stream.concat(finished, applications.live().stream().map(each -> new Entry(each.submittedAt, each.id())))
                .sorted(Comparator.comparingLong(Entry::submittedAt).thenComparing(Entry::id))
                .map(Entry::id)
                .toList();
    }

    /** The function says why a live application waits, which takes the place of its own diagnostics. */
    public Optional<ApplicationReport> report(ApplicationId id, Function<Application, Optional<String>> waiting) {
        return lookUp(
                id, live -> describe(live, waiting.apply(live.entry).orElse(live.diagnostics)), this::withLogStatus);
    }

    private ApplicationReport withLogStatus(FinishedApplication application) {
        return application.report().withLogStatus(status(application.logs()));
    }

    private LogStatus status(LogAggregationState logs) {
        return logs.status(settings.get(), kernel.timers().now());
    }

    public List<AttemptReport> attempts(ApplicationId id) {
        return lookUp(id, ApplicationRecord::attemptReports, FinishedApplication::attempts)
                .orElse(List.of());
    }

    public List<NodeSpec> nodesUsedBy(ApplicationId id) {
        return lookUp(id, live -> live.nodesUsed.all(), FinishedApplication::nodesUsed)
                .orElse(List.of());
    }

    public EndedContainers endedContainers(ApplicationId id) {
        return lookUp(id, live -> live.history.report(), FinishedApplication::endedContainers)
                .orElse(EndedContainers.NONE);
    }

    private <T> Optional<T> lookUp(
            ApplicationId id, Function<ApplicationRecord, T> live, Function<FinishedApplication, T> finished) {
        return applications
                .live(id)
                .map(live)
                .or(() -> applications.finished(id).map(finished));
    }

    ApplicationReport describe(ApplicationRecord application, String diagnostics) {
        Ledger ledger = kernel.ledger();
        Submission submission = application.submission;
        Application entry = application.entry;
        Usage usage = entry.usage();
        Resources guarantee = ledger.partitions().stream()
                .map(partition -> entry.queue().account(partition).entitlement().guarantee())
                .reduce(Resources.NONE, Resources::plus);
        return new ApplicationReport(
                submission.id(),
                submission.user(),
                submission.name(),
                submission.type(),
                entry.queue().path(),
                entry.priority(),
                submission.tags(),
                submission.isUnmanaged(),
                application.state,
                application.finalStatus,
                application.state.isFinal() ? 1 : application.attempt().progress,
                withAmendments(diagnostics, submission),
                Optional.of(application.attempt().report()),
                submission.partition(),
                masterPartition(submission),
                application.submittedAt,
                application.launchedAt,
                application.finishedAt,
                application.expiresAt,
                usage,
                ledger.enforcement().share(usage.used(), guarantee),
                ledger.enforcement().share(usage.used(), ledger.total()),
                entry.resourceSeconds(kernel.timers().now()),
                application.preempted,
                application.preemptedMillis.scale(1e-3),
                status(application.logs));
    }

    private static Optional<String> masterPartition(Submission submission) {
        return submission.master().stream()
                .flatMap(row -> row.partition().stream())
                .findFirst();
    }

    private static String withAmendments(String diagnostics, Submission submission) {
        return submission
                .amendments()
                .map(notes -> diagnostics.isEmpty() ? notes : diagnostics + "\n" + notes)
                .orElse(diagnostics);
    }

    /** An application that no queue took. */
    static ApplicationReport rejected(Submission submission, String queue, String diagnostics, long now) {
        return new ApplicationReport(
                submission.id(),
                submission.user(),
                submission.name(),
                submission.type(),
                queue,
                submission.priority().orElse(0),
                submission.tags(),
                submission.isUnmanaged(),
                ApplicationReport.State.FAILED,
                FinalStatus.FAILED,
                0,
                withAmendments(diagnostics, submission),
                Optional.empty(),
                submission.partition(),
                masterPartition(submission),
                now,
                0,
                now,
                0,
                Usage.NONE,
                0,
                0,
                Resources.NONE,
                ApplicationReport.Preempted.NONE,
                Resources.NONE,
                LogStatus.NOT_START);
    }
}
