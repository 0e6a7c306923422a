package dev.bobbin.cluster.query;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.admission.AskValidator;
import dev.bobbin.cluster.application.AccessChecker;
import dev.bobbin.cluster.application.ApplicationRecords;
import dev.bobbin.cluster.application.ApplicationReportBuilder;
import dev.bobbin.cluster.node.NodeRecords;
import dev.bobbin.cluster.node.Outages;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.ContainerReport;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import dev.bobbin.cluster.report.Holding;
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
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.ledger.QueueAccount;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.kernel.scheduling.Kernel;
import dev.bobbin.kernel.scheduling.QueueLimiter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Copies the cluster's state into reports. */
public final class Reporter implements Reports {
    private final Ledger ledger;
    private final QueueLimiter limits;
    private final ApplicationReportBuilder reporter;
    private final ApplicationRecords applications;
    private final NodeRecords nodes;
    private final AskValidator askValidator;
    private final Waits waits;
    private final FitChecker fitChecker;
    private final Kernel kernel;
    private final long startedAt;

    public Reporter(
            Kernel kernel,
            Supplier<ClusterSettings> settings,
            ApplicationRecords applications,
            NodeRecords nodes,
            Outages outages,
            AskValidator askValidator,
            AccessChecker access,
            long startedAt) {
        this.kernel = kernel;
        this.applications = applications;
        this.nodes = nodes;
        this.askValidator = askValidator;
        this.startedAt = startedAt;
        this.ledger = kernel.ledger();
        this.limits = kernel.limits();
        this.reporter = new ApplicationReportBuilder(kernel, settings, applications);
        this.waits = new Waits(kernel, nodes, outages);
        this.fitChecker = new FitChecker(kernel, askValidator, access, outages);
    }

    @Override
    public ClusterReport cluster() {
        return new ClusterReport(
                startedAt,
                ledger.types(),
                askValidator.maximum(ledger.queues().root()),
                ledger.partitions().stream().map(Partition::name).collect(Collectors.toUnmodifiableSet()),
                ledger.total(),
                ledger.partitions().stream()
                        .map(partition -> partition.root().usage())
                        .reduce(Usage.NONE, Usage::plus),
                nodes.utilised(),
                applications.counters.grantsPerSecond(kernel.timers().now()),
                applications.countByState(),
                nodes.countByState(ledger.nodeCount()),
                nodes.avoidedCount());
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
                            askValidator.maximum(queue),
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
        return nodes.tagsOn(id);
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
                        new StrandedDevices(partition).measure()))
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
        return applications.counters.totals();
    }

    @Override
    public List<ApplicationId> applicationIds() {
        return reporter.ids();
    }

    @Override
    public Optional<ApplicationReport> outline(ApplicationId id) {
        return reporter.report(id, Waits::briefDiagnostics);
    }

    @Override
    public Optional<ApplicationReport> application(ApplicationId id) {
        return reporter.report(id, waits::diagnostics);
    }

    @Override
    public List<AttemptReport> attempts(ApplicationId id) {
        return reporter.attempts(id);
    }

    @Override
    public List<NodeSpec> nodesUsedBy(ApplicationId id) {
        return reporter.nodesUsedBy(id);
    }

    @Override
    public List<ContainerReport> containers(ApplicationId id) {
        return applications.entry(id).stream()
                .flatMap(application -> application.containers().stream())
                .map(container -> new ContainerReport(container.grant(), container.stage() == Container.Stage.RUNNING))
                .toList();
    }

    @Override
    public List<Holding> holdings(ApplicationId id) {
        SortedMap<String, Holding> byPartition = new TreeMap<>();
        applications.entry(id).ifPresent(application -> {
            String name = ledger.defaultPartition().name();
            byPartition.put(name, new Holding(name, Usage.NONE, Resources.NONE));
            for (ApplicationAccount account : application.accounts()) {
                String partition = account.partition().name();
                byPartition.put(partition, new Holding(partition, account.usage(), account.usedByMasters()));
            }
        });
        return List.copyOf(byPartition.values());
    }

    @Override
    public List<AskRow> asks(ApplicationId id, int limit) {
        return applications.entry(id).map(Application::asks).orElse(List.of()).stream()
                .filter(ask -> ask.count() > 0)
                .flatMap(Ask::rows)
                .limit(limit)
                .toList();
    }

    @Override
    public List<Wait> waits(ApplicationId id) {
        return applications.entry(id).map(waits::all).orElse(List.of());
    }

    @Override
    public Optional<Wait> mostUrgentWait(ApplicationId id) {
        return applications.entry(id).flatMap(waits::mostUrgent);
    }

    @Override
    public FitReport fit(FitQuery query) {
        return fitChecker.fit(query);
    }
}
