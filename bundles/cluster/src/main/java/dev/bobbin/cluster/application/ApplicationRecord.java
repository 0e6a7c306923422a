package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.EndedContainers;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.ApplicationAccount;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.time.Expiry;
import dev.bobbin.kernel.time.Timers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A live application's state, beside its entry in the ledger. */
final class ApplicationRecord {
    private static final int REMEMBERED_ATTEMPTS = 100;

    final Submission submission;
    final Application entry;
    /** The rows of the master's ask, normalised. */
    final List<AskRow> masterRows;

    final long submittedAt;
    final PendingUpdates updates = new PendingUpdates();
    final LogAggregationState logs = new LogAggregationState();
    final UsedNodes nodesUsed = new UsedNodes();
    final ContainerHistory history = new ContainerHistory();
    final Charges.Charged charged = new Charges.Charged();
    /** By when its master must next be heard from. */
    final Expiry.Deadline liveness;
    /** When the failures that count against its limit happened. */
    final Deque<Long> failures = new ArrayDeque<>();
    /** Hosts on which its master has failed. */
    final Set<String> masterBlacklist = new LinkedHashSet<>();

    /** Nodes on which a master of it has failed before it could register, oldest first. */
    final Set<NodeId> failedToLaunchOn = new LinkedHashSet<>(0);

    /** Containers that its master has released after a restart, before their nodes had reported them. */
    final Set<ContainerId> releasedEarly = new HashSet<>(0);

    private final Deque<Attempt> attempts = new ArrayDeque<>();

    /** It changes through {@link ApplicationRecords#enter}. */
    ApplicationReport.State state = ApplicationReport.State.ACCEPTED;

    FinalStatus finalStatus = FinalStatus.UNDEFINED;
    ApplicationReport.Preempted preempted = ApplicationReport.Preempted.NONE;
    Resources preemptedMillis = Resources.NONE;
    String diagnostics = "";
    long containersGranted;
    long launchedAt;
    long finishedAt;
    long expiresAt;
    Timers.Timer lifetime = Timers.Timer.NONE;

    ApplicationRecord(
            Submission submission,
            Application entry,
            List<AskRow> masterRows,
            long submittedAt,
            Expiry<ApplicationRecord> masterLiveness) {
        this.submission = submission;
        this.entry = entry;
        this.masterRows = masterRows;
        this.submittedAt = submittedAt;
        this.liveness = masterLiveness.watch(this);
    }

    ApplicationId id() {
        return submission.id();
    }

    Attempt attempt() {
        return attempts.getLast();
    }

    void begin(Attempt attempt) {
        attempts.add(attempt);
        if (attempts.size() > REMEMBERED_ATTEMPTS) {
            attempts.remove();
        }
    }

    /** Whether a container has been the master's, in this attempt or an earlier one. */
    boolean hadAsMaster(ContainerId container) {
        return attempts.stream()
                .anyMatch(
                        attempt -> attempt.master != null && attempt.master.id().equals(container));
    }

    /** The node of the last master that had one. */
    Optional<NodeId> lastMasterNode() {
        return attempts.stream()
                .flatMap(attempt -> Stream.ofNullable(attempt.master))
                .map(Grant::node)
                .reduce((earlier, later) -> later);
    }

    List<AttemptReport> attemptReports() {
        return attempts.stream().map(Attempt::report).toList();
    }

    /** Whether it holds or wants anything in a partition. One that does so nowhere is in that of its asks without a label. */
    boolean isIn(Partition partition) {
        boolean isIdle = true;
        for (ApplicationAccount account : entry.accounts()) {
            if (account.holdsContainers() || account.isWaiting()) {
                if (account.partition().equals(partition)) {
                    return true;
                }
                isIdle = false;
            }
        }
        return isIdle && homePartition().equals(partition.name());
    }

    /** The label of asks that have none. */
    String homePartition() {
        return submission.partition().orElse(entry.queue().spec().defaultPartition());
    }

    void notePreemption(Container container, long now) {
        preemptedMillis = preemptedMillis.plusTimes(
                container.shape(), now - container.grant().grantedAt());
        int masters = container.isMaster() ? 1 : 0;
        preempted = new ApplicationReport.Preempted(
                preempted.resources().plus(container.shape()),
                preempted.masters() + masters,
                preempted.others() + 1 - masters);
    }

    LiveApplication toRecord(long now) {
        return new LiveApplication(
                id(),
                entry.queue().path(),
                entry.priority(),
                masterRows,
                state,
                finalStatus,
                diagnostics,
                submittedAt,
                launchedAt,
                finishedAt,
                expiresAt,
                attemptReports(),
                List.copyOf(failures),
                List.copyOf(masterBlacklist),
                secondsOfEndedContainers(now),
                preempted,
                preemptedMillis,
                Optional.of(history.report()));
    }

    /** A container that is adopted after a restart counts from its grant again. */
    private Resources secondsOfEndedContainers(long now) {
        Resources liveMillis = Resources.NONE;
        for (Container container : entry.containers()) {
            liveMillis = liveMillis.plusTimes(
                    container.shape(), now - container.grant().grantedAt());
        }
        return entry.resourceSeconds(now).minusOrZero(liveMillis.scale(1e-3));
    }

    /** The reverse of {@link #toRecord}, for what the constructor does not take, other than the state. */
    void restore(LiveApplication record) {
        record.attempts().forEach(attempt -> begin(Attempt.resumed(attempt)));
        // It counts against the limits on running applications before its master's node reports.
        boolean hasStarted = record.launchedAt() != 0 || lastMasterNode().isPresent();
        entry.resume(new Application.Progress(attempt().id, 0, hasStarted, false));
        entry.credit(record.resourceSeconds());
        finalStatus = record.finalStatus();
        diagnostics = record.diagnostics();
        launchedAt = record.launchedAt();
        finishedAt = record.finishedAt();
        failures.addAll(record.failures());
        masterBlacklist.addAll(record.masterBlacklist());
        preempted = record.preempted();
        preemptedMillis = record.preemptedMillis();
        history.restore(record.endedContainers().orElse(EndedContainers.UNKNOWN));
        charged.add(record.resourceSeconds(), preemptedMillis.scale(1e-3));
    }

    /** Whether its submission, its master or a waiting ask names a partition. */
    boolean names(Partition partition) {
        Optional<String> label = Optional.of(partition.name());
        return submission.partition().equals(label)
                || masterRows.stream().anyMatch(row -> row.partition().equals(label))
                || entry.asks().stream().anyMatch(ask -> ask.count() > 0 && ask.partition() == partition);
    }
}
