package dev.bobbin.hadoop.rm.store;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.EndedApplication;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.LogStatus;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import dev.bobbin.hadoop.rm.client.SubmissionReader;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.Usage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationACLMapProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationAccessTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationSubmissionContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;

/**
 * An application as Hadoop stores it, and the cluster's records that say the same.
 *
 * @param attempts oldest first, without one that waits for its master's container
 */
record HadoopApplication(ApplicationEntry entry, List<AttemptEntry> attempts) {
    /** Hadoop counts no failure with one of these against the application. */
    private static final Set<Integer> CLUSTERS_FAULTS = Set.of(
            ExitStatus.ABORTED, ExitStatus.DISKS_FAILED, ExitStatus.PREEMPTED, ExitStatus.STOPPED_BY_RESOURCE_MANAGER);

    private static final long MILLIS_PER_SECOND = 1000;

    /** How it has ended. Hadoop stores an attempt's end before the application's, and may have stopped in between. */
    Optional<ApplicationReport.State> end(ClusterSettings settings) {
        return entry.end()
                .or(() -> lastAttempt().flatMap(last -> switch (last.report().state()) {
                    case FINISHED -> Optional.of(ApplicationReport.State.FINISHED);
                    case KILLED -> Optional.of(ApplicationReport.State.KILLED);
                    case FAILED -> mayRetry(settings) ? Optional.empty() : Optional.of(ApplicationReport.State.FAILED);
                    default -> Optional.empty();
                }));
    }

    private Optional<AttemptEntry> lastAttempt() {
        return attempts.stream().reduce((earlier, later) -> later);
    }

    private boolean mayRetry(ClusterSettings settings) {
        ApplicationSubmissionContextProto context = entry.context();
        int limit = Math.min(
                context.getMaxAppAttempts() > 0 ? context.getMaxAppAttempts() : settings.maxAttempts(),
                settings.attemptCeiling());
        return !context.getUnmanagedAm() && limit > 1 && failures().size() < limit;
    }

    /** When those happened that counted at the last one. */
    private List<Long> failures() {
        long window = entry.context().getAttemptFailuresValidityInterval();
        long latest = attempts.stream()
                .mapToLong(attempt -> attempt.report().finishedAt())
                .max()
                .orElse(0);
        return attempts.stream()
                .filter(attempt -> attempt.report().state() == AttemptReport.State.FAILED
                        && !CLUSTERS_FAULTS.contains(attempt.exitStatus()))
                .map(attempt -> attempt.report().finishedAt())
                .filter(time -> window <= 0 || latest - time <= window)
                .toList();
    }

    /** The cluster completes the queue's path and the master's ask. */
    LiveApplication toLive() {
        List<AttemptReport> reports = new ArrayList<>(reports(AttemptReport.State.FAILED));
        Optional<AttemptReport> last = lastAttempt().map(AttemptEntry::report);
        boolean isUnmanaged = entry.context().getUnmanagedAm();
        if (last.isPresent() && !last.get().state().isFinal()) {
            // A launch that was cut short is then made again, at no cost.
            boolean isUnlaunched =
                    !isUnmanaged && reports.size() == 1 && entry.launchedAt().equals(Optional.of(0L));
            reports.set(
                    reports.size() - 1,
                    in(last.get(), isUnlaunched ? AttemptReport.State.ALLOCATED : AttemptReport.State.LAUNCHED));
        } else {
            reports.add(new AttemptReport(
                    new AttemptId(
                            entry.id(),
                            last.map(attempt -> attempt.id().number() + 1).orElse(1)),
                    isUnmanaged ? AttemptReport.State.LAUNCHED : AttemptReport.State.SCHEDULED,
                    Optional.empty(),
                    MasterAddress.NONE,
                    "",
                    last.map(AttemptReport::finishedAt).orElse(entry.submittedAt()),
                    0));
        }
        return new LiveApplication(
                entry.id(),
                queue(),
                entry.context().getPriority().getPriority(),
                List.of(),
                ApplicationReport.State.ACCEPTED,
                FinalStatus.UNDEFINED,
                "",
                entry.submittedAt(),
                entry.launchedAt().orElse(0L),
                0,
                entry.expiresAt(),
                List.copyOf(reports),
                failures(),
                List.of(),
                sum(AttemptEntry::resourceSeconds),
                ApplicationReport.Preempted.NONE,
                Resources.NONE.plusTimes(sum(AttemptEntry::preemptedSeconds), MILLIS_PER_SECOND),
                Optional.empty());
    }

    EndedApplication toEnded(ApplicationReport.State end) {
        ApplicationSubmissionContextProto context = entry.context();
        List<AttemptReport> reports = reports(AttemptReport.State.valueOf(end.name()));
        Optional<AttemptReport> last = reports.stream().reduce((earlier, later) -> later);
        Optional<String> partition =
                Messages.partition(context.hasNodeLabelExpression(), context.getNodeLabelExpression());
        FinalStatus status = end == ApplicationReport.State.KILLED ? FinalStatus.KILLED : FinalStatus.FAILED;
        ApplicationReport report = new ApplicationReport(
                entry.id(),
                entry.user(),
                context.getApplicationName(),
                context.getApplicationType(),
                queue(),
                context.getPriority().getPriority(),
                Set.copyOf(context.getApplicationTagsList()),
                context.getUnmanagedAm(),
                end,
                lastAttempt().flatMap(AttemptEntry::finalStatus).orElse(status),
                1,
                entry.diagnostics().isEmpty()
                        ? last.map(AttemptReport::diagnostics).orElse("")
                        : entry.diagnostics(),
                last,
                partition,
                Optional.empty(),
                entry.submittedAt(),
                entry.launchedAt().orElse(0L),
                entry.end().isPresent()
                        ? entry.finishedAt()
                        : last.orElseThrow().finishedAt(),
                entry.expiresAt(),
                Usage.NONE,
                0,
                0,
                sum(AttemptEntry::resourceSeconds),
                ApplicationReport.Preempted.NONE,
                sum(AttemptEntry::preemptedSeconds),
                LogStatus.NOT_START);
        return new EndedApplication(
                report,
                SubmissionReader.ownership(context, User.named(entry.user())),
                reports,
                List.of(),
                Optional.empty());
    }

    private String queue() {
        return entry.context().getQueue().isBlank()
                ? Applicant.DEFAULT_QUEUE
                : entry.context().getQueue().strip();
    }

    /** @param end for those whose own was not stored */
    private List<AttemptReport> reports(AttemptReport.State end) {
        return attempts.stream()
                .map(AttemptEntry::report)
                .map(report -> report.state().isFinal() ? report : in(report, end))
                .toList();
    }

    private static AttemptReport in(AttemptReport attempt, AttemptReport.State state) {
        return new AttemptReport(
                attempt.id(),
                state,
                attempt.master(),
                attempt.address(),
                attempt.diagnostics(),
                attempt.startedAt(),
                attempt.finishedAt());
    }

    private Resources sum(Function<AttemptEntry, Resources> amount) {
        return attempts.stream().map(amount).reduce(Resources.NONE, Resources::plus);
    }

    /** One that no queue has taken yet, for Hadoop to decide on. */
    static HadoopApplication of(Submission submission, long now) {
        return new HadoopApplication(
                new ApplicationEntry(
                        SubmissionContext.of(submission).context(),
                        submission.user(),
                        Optional.empty(),
                        "",
                        now,
                        Optional.of(0L),
                        0,
                        0),
                List.of());
    }

    /** One whose master has unregistered has ended, for Hadoop. */
    static HadoopApplication of(
            Submission submission,
            LiveApplication live,
            String queue,
            Function<AttemptId, Optional<ByteString>> clientKeys) {
        ApplicationSubmissionContextProto context = SubmissionContext.of(submission).context().toBuilder()
                .setQueue(queue)
                .setPriority(Messages.priority(live.priority()))
                .build();
        ApplicationEntry entry = new ApplicationEntry(
                context,
                submission.user(),
                Optional.of(live.state()).filter(ApplicationReport.State::isFinal),
                live.diagnostics(),
                live.submittedAt(),
                Optional.of(live.launchedAt()),
                live.finishedAt(),
                live.expiresAt());
        Totals totals = new Totals(
                live.finalStatus(),
                live.failures().size(),
                live.resourceSeconds(),
                live.preemptedMillis().scale(1.0 / MILLIS_PER_SECOND));
        return new HadoopApplication(entry, totals.spreadOver(live.attempts(), clientKeys));
    }

    static HadoopApplication of(EndedApplication ended, ResourceCodec resources) {
        ApplicationReport report = ended.report();
        // Hadoop wants a size for the master even of an application that has ended.
        Resources size = report.attempt()
                .flatMap(AttemptReport::master)
                .map(Grant::size)
                .orElse(resources.types().minimum());
        ApplicationSubmissionContextProto.Builder context = ApplicationSubmissionContextProto.newBuilder()
                .setApplicationId(Ids.proto(report.id()))
                .setApplicationName(report.name())
                .setApplicationType(report.type())
                .addAllApplicationTags(report.tags())
                .setQueue(report.queue())
                .setPriority(Messages.priority(report.priority()))
                .setUnmanagedAm(report.isUnmanaged())
                .setResource(resources.proto(size))
                .setAmContainerSpec(ContainerLaunchContextProto.newBuilder()
                        .addApplicationACLs(acl(
                                ApplicationAccessTypeProto.APPACCESS_VIEW_APP,
                                ended.ownership().viewers()))
                        .addApplicationACLs(acl(
                                ApplicationAccessTypeProto.APPACCESS_MODIFY_APP,
                                ended.ownership().modifiers())));
        report.partition().ifPresent(context::setNodeLabelExpression);
        ApplicationEntry entry = new ApplicationEntry(
                context.build(),
                report.user(),
                Optional.of(report.state()),
                report.diagnostics(),
                report.submittedAt(),
                Optional.of(report.launchedAt()),
                report.finishedAt(),
                report.expiresAt());
        Totals totals = new Totals(
                report.finalStatus(), ended.attempts().size(), report.resourceSeconds(), report.preemptedSeconds());
        return new HadoopApplication(entry, totals.spreadOver(ended.attempts(), attempt -> Optional.empty()));
    }

    private static ApplicationACLMapProto acl(ApplicationAccessTypeProto right, AccessList holders) {
        String text = holders.equals(AccessList.EVERYONE)
                ? "*"
                : String.join(",", new TreeSet<>(holders.users())) + " "
                        + String.join(",", new TreeSet<>(holders.groups()));
        return ApplicationACLMapProto.newBuilder()
                .setAccessType(right)
                .setAcl(text)
                .build();
    }

    /** What the cluster keeps for an application, and Hadoop for each attempt. */
    private record Totals(FinalStatus status, int failures, Resources seconds, Resources preemptedSeconds) {
        /** The last attempt gets the amounts, and the latest failures are those that count. */
        List<AttemptEntry> spreadOver(
                List<AttemptReport> attempts, Function<AttemptId, Optional<ByteString>> clientKeys) {
            Deque<AttemptEntry> entries = new ArrayDeque<>();
            int uncounted = failures;
            for (int index = attempts.size() - 1; index >= 0; index--) {
                AttemptReport attempt = attempts.get(index);
                if (attempt.state() == AttemptReport.State.SCHEDULED) {
                    continue;
                }
                AttemptReport stored = attempt.state() == AttemptReport.State.FINISHING
                        ? in(attempt, AttemptReport.State.FINISHED)
                        : attempt;
                boolean isFailed = stored.state() == AttemptReport.State.FAILED;
                entries.addFirst(new AttemptEntry(
                        stored,
                        Optional.of(status).filter(unused -> stored.state() == AttemptReport.State.FINISHED),
                        isFailed && uncounted <= 0 ? ExitStatus.ABORTED : ExitStatus.NONE,
                        entries.isEmpty() ? seconds : Resources.NONE,
                        entries.isEmpty() ? preemptedSeconds : Resources.NONE,
                        stored.state().isFinal() ? Optional.empty() : clientKeys.apply(stored.id())));
                uncounted -= isFailed ? 1 : 0;
            }
            return List.copyOf(entries);
        }
    }
}
