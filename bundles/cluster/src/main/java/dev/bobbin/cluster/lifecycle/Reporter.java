package dev.bobbin.cluster.lifecycle;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.ContainerReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import dev.bobbin.cluster.report.Holding;
import dev.bobbin.cluster.report.LogStatus;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.cluster.report.QueueDetail;
import dev.bobbin.cluster.report.Reports;
import dev.bobbin.cluster.report.Totals;
import dev.bobbin.cluster.report.Wait;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.ApplicationAccount;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.ledger.QueueAccount;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.kernel.scheduling.Kernel;
import dev.bobbin.kernel.scheduling.Limits;
import dev.bobbin.kernel.time.Timers;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Copies the kernel's state into reports. */
public final class Reporter implements Reports {
    private final Ledger ledger;
    private final Limits limits;
    private final Applications applications;
    private final Nodes nodes;
    private final AskRules askRules;
    private final Waits waits;
    private final Fitter fitter;
    private final Kernel kernel;
    private final Timers timers;
    private final long startedAt;

    public Reporter(
            Ledger ledger,
            Limits limits,
            Applications applications,
            Nodes nodes,
            AskRules askRules,
            Waits waits,
            Fitter fitter,
            Kernel kernel,
            Timers timers,
            long startedAt) {
        this.ledger = ledger;
        this.limits = limits;
        this.applications = applications;
        this.nodes = nodes;
        this.askRules = askRules;
        this.waits = waits;
        this.fitter = fitter;
        this.kernel = kernel;
        this.timers = timers;
        this.startedAt = startedAt;
    }

    @Override
    public ClusterReport cluster() {
        return new ClusterReport(
                startedAt,
                ledger.types(),
                askRules.maximum(ledger.queues().root()),
                ledger.partitions().stream().map(Partition::name).collect(Collectors.toUnmodifiableSet()),
                total(),
                ledger.partitions().stream()
                        .map(partition -> partition.root().usage())
                        .reduce(Usage.NONE, Usage::plus),
                nodes.utilised(),
                applications.grants.inLastWholeSecond(timers.now()),
                applications.countByState(),
                nodes.countByState(ledger.nodeCount()),
                nodes.avoided.size());
    }

    private Resources total() {
        return ledger.partitions().stream().map(Partition::total).reduce(Resources.NONE, Resources::plus);
    }

    @Override
    public QueueReport queues() {
        return queues(PartitionView.DEFAULT).orElseThrow();
    }

    @Override
    public Optional<QueueReport> queues(String name) {
        return ledger.partition(name).map(partition -> {
            limits.refreshForReport(partition);
            return partition.root().report();
        });
    }

    @Override
    public Optional<QueueDetail> queue(String path, String partitionName) {
        return ledger.partition(partitionName)
                .flatMap(partition -> ledger.queues().at(path).map(queue -> {
                    limits.refreshForReport(partition);
                    QueueAccount account = queue.account(partition);
                    QueueRules rules = kernel.rules();
                    return new QueueDetail(
                            queue.spec().terms(),
                            askRules.maximum(queue),
                            queue.origin() == Queue.Origin.DECLARED,
                            account.headcount(),
                            account.usedByMasters(),
                            rules.describe(account),
                            account.users().stream()
                                    .limit(MAX_USERS)
                                    .map(user -> new QueueDetail.Member(
                                            user.name(),
                                            user.usage(),
                                            user.usedByMasters(),
                                            account.headcount(user.name()),
                                            rules.describe(account, user)))
                                    .toList());
                }));
    }

    @Override
    public Map<String, Integer> tagsOn(NodeId id) {
        return nodes.find(id).map(node -> node.usable).map(Node::tagTotals).orElse(Map.of());
    }

    @Override
    public List<PartitionReport> partitions() {
        return ledger.partitions().stream()
                .sorted(Comparator.comparing(Partition::name))
                .map(partition -> new PartitionReport(
                        partition.name(),
                        partition.isExclusive(),
                        partition.nodes().size(),
                        partition.total(),
                        partition.root().usage(),
                        partition.root().borrowed(),
                        new Stranding(partition, ledger.enforcement()).measure()))
                .toList();
    }

    @Override
    public List<NodeReport> nodes() {
        return nodes.reports();
    }

    @Override
    public List<NodeId> nodeIds() {
        return nodes.ids();
    }

    @Override
    public Optional<NodeReport> node(NodeId id) {
        return nodes.report(id);
    }

    @Override
    public Totals totals() {
        return applications.scoreboard.totals();
    }

    @Override
    public List<ApplicationId> applicationIds() {
        record Entry(long submittedAt, ApplicationId id) {}
        return Stream.concat(
                        applications.finished().stream()
                                .map(each -> new Entry(
                                        each.report().submittedAt(),
                                        each.report().id())),
                        applications.live().stream().map(each -> new Entry(each.submittedAt, each.id())))
                .sorted(Comparator.comparingLong(Entry::submittedAt).thenComparing(Entry::id))
                .map(Entry::id)
                .toList();
    }

    @Override
    public Optional<ApplicationReport> outline(ApplicationId id) {
        return lookUp(id, live -> describe(live, Waits.briefDiagnostics(live)), this::recall);
    }

    @Override
    public Optional<ApplicationReport> application(ApplicationId id) {
        return lookUp(id, this::describe, this::recall);
    }

    private ApplicationReport recall(Applications.Finished application) {
        return application.report().withLogStatus(status(application.logs()));
    }

    private LogStatus status(LogAggregation logs) {
        return logs.status(kernel.settings(), timers.now());
    }

    @Override
    public List<AttemptReport> attempts(ApplicationId id) {
        return lookUp(id, ApplicationRecord::attemptReports, Applications.Finished::attempts)
                .orElse(List.of());
    }

    @Override
    public List<NodeSpec> nodesUsedBy(ApplicationId id) {
        return lookUp(id, live -> live.nodesUsed.all(), Applications.Finished::nodesUsed)
                .orElse(List.of());
    }

    private <T> Optional<T> lookUp(
            ApplicationId id, Function<ApplicationRecord, T> live, Function<Applications.Finished, T> finished) {
        return applications
                .live(id)
                .map(live)
                .or(() -> applications.finished(id).map(finished));
    }

    @Override
    public List<ContainerReport> containers(ApplicationId id) {
        return applications.live(id).stream()
                .flatMap(application -> application.books.containers().stream())
                .map(container -> new ContainerReport(container.grant(), container.stage() == Container.Stage.RUNNING))
                .toList();
    }

    @Override
    public List<Holding> holdings(ApplicationId id) {
        SortedMap<String, Holding> byPartition = new TreeMap<>();
        applications.live(id).ifPresent(application -> {
            String name = ledger.defaultPartition().name();
            byPartition.put(name, new Holding(name, Usage.NONE, Resources.NONE));
            for (ApplicationAccount account : application.books.accounts()) {
                String partition = account.partition().name();
                byPartition.put(partition, new Holding(partition, account.usage(), account.usedByMasters()));
            }
        });
        return List.copyOf(byPartition.values());
    }

    @Override
    public List<AskRow> asks(ApplicationId id, int limit) {
        return applications.live(id).map(application -> application.books.asks()).orElse(List.of()).stream()
                .filter(ask -> ask.count() > 0)
                .flatMap(Ask::rows)
                .limit(limit)
                .toList();
    }

    @Override
    public List<Wait> waits(ApplicationId id) {
        return applications.live(id).map(waits::all).orElse(List.of());
    }

    @Override
    public Optional<Wait> mostUrgentWait(ApplicationId id) {
        return applications.live(id).flatMap(waits::mostUrgent);
    }

    @Override
    public FitReport fit(FitQuery query) {
        return fitter.fit(query);
    }

    /** For an application that has ended this runs no plugin code, and so may be called while the ledger is changing. */
    ApplicationReport describe(ApplicationRecord application) {
        return describe(application, waits.diagnostics(application));
    }

    private ApplicationReport describe(ApplicationRecord application, String diagnostics) {
        Submission submission = application.submission;
        Application books = application.books;
        Usage usage = books.usage();
        Resources guarantee = ledger.partitions().stream()
                .map(partition -> books.queue().account(partition).entitlement().guarantee())
                .reduce(Resources.NONE, Resources::plus);
        return new ApplicationReport(
                submission.id(),
                submission.user(),
                submission.name(),
                submission.type(),
                books.queue().path(),
                books.priority(),
                submission.tags(),
                submission.isUnmanaged(),
                application.state,
                application.finalStatus,
                application.state.isFinal() ? 1 : application.attempt().progress,
                diagnostics,
                Optional.of(application.attempt().report()),
                submission.partition(),
                masterPartition(submission),
                application.submittedAt,
                application.launchedAt,
                application.finishedAt,
                application.expiresAt,
                usage,
                ledger.enforcement().share(usage.used(), guarantee),
                ledger.enforcement().share(usage.used(), total()),
                books.resourceSeconds(timers.now()),
                application.preempted,
                application.preemptedMillis.scale(1e-3),
                status(application.logs));
    }

    private static Optional<String> masterPartition(Submission submission) {
        return submission.master().stream()
                .flatMap(row -> row.partition().stream())
                .findFirst();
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
                diagnostics,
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
