package dev.bobbin.cluster;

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
import dev.bobbin.cluster.query.FitChecker;
import dev.bobbin.cluster.query.StrandedDevices;
import dev.bobbin.cluster.query.Waits;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.Blacklists;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.ContainerReport;
import dev.bobbin.cluster.report.EndedContainers;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import dev.bobbin.cluster.report.Holding;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.cluster.report.QueueActivity;
import dev.bobbin.cluster.report.QueueDetail;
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
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.QueueKey;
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

/** Answers questions about the cluster, and changes nothing. */
public final class Reports {
    private static final int MAX_USERS = 100;

    private final Ledger ledger;
    private final QueueLimiter limits;
    private final ApplicationReportBuilder builder;
    private final ApplicationRecords applications;
    private final NodeRecords nodes;
    private final AskValidator askValidator;
    private final Waits waits;
    private final FitChecker fitChecker;
    private final Kernel kernel;
    private final long startedAt;

    Reports(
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
        this.builder = new ApplicationReportBuilder(kernel, settings, applications);
        this.waits = new Waits(kernel, nodes, outages);
        this.fitChecker = new FitChecker(kernel, askValidator, access, outages);
    }

    public ClusterReport cluster() {
        return new ClusterReport(
                startedAt,
                ledger.types(),
                maximumAllocation(),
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

    /** The largest container. */
    public Resources maximumAllocation() {
        return askValidator.maximum(ledger.queues().root());
    }

    /** The root of the queue tree in force, in the default partition. */
    public QueueReport queues() {
        return queues(PartitionView.DEFAULT).orElseThrow();
    }

    /** Like {@link #queues()}, in any partition; empty if the cluster has no such label. */
    public Optional<QueueReport> queues(String name) {
        return ledger.partition(name).map(partition -> {
            limits.refreshForReport(partition);
            return partition.root().report();
        });
    }

    /**
     * How many live applications each queue has in a partition. A queue that has none may be left out. Where the cluster
     * has labels, this visits every live application.
     */
    public Map<QueueKey, Integer> applicationsByQueue(String partition) {
        if (ledger.partitions().size() == 1) {
            return ledger.defaultPartition()
                    .root()
                    .subtree()
                    .collect(Collectors.toMap(
                            account -> account.queue().key(),
                            account -> account.queue().applications(),
                            Integer::sum));
        }
        return ledger.partition(partition).map(applications::countByQueue).orElse(Map.of());
    }

    /** Empty if there is no such queue or label. It has the first {@link #MAX_USERS} users. */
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

    /** How many of a node's containers carry each allocation tag. */
    public Map<String, Integer> tagsOn(NodeId id) {
        return nodes.tagsOn(id);
    }

    /** The default partition, then the others by name. This visits every node that has devices. */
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

    /** All nodes, with a bounded number of those that have gone. */
    public List<NodeReport> nodes() {
        return nodes.reports();
    }

    /** Those of {@link #nodes}, for a caller that fetches them a few at a time. */
    public List<NodeId> nodeIds() {
        return nodes.ids();
    }

    public Optional<NodeReport> node(NodeId id) {
        return nodes.report(id);
    }

    /** By path. It visits every live application. */
    public Map<String, QueueActivity> queueActivity() {
        return applications.activityByQueue();
    }

    public Blacklists blacklists(ApplicationId id) {
        return applications.blacklists(id);
    }

    public Totals totals() {
        return applications.counters.totals();
    }

    /** The live applications and the remembered finished ones, in order of submission. */
    public List<ApplicationId> applicationIds() {
        return builder.ids();
    }

    /** All of them at once. A daemon cannot spare the time, and fetches a few at a time. */
    public List<ApplicationReport> applications() {
        return applicationIds().stream().flatMap(id -> application(id).stream()).toList();
    }

    /** Like {@link #application}, but cheap: it does not say why the application waits. */
    public Optional<ApplicationReport> outline(ApplicationId id) {
        return builder.report(id, Waits::briefDiagnostics);
    }

    public Optional<ApplicationReport> application(ApplicationId id) {
        return builder.report(id, waits::diagnostics);
    }

    /** An application's attempts, oldest first; none if it is unknown. */
    public List<AttemptReport> attempts(ApplicationId id) {
        return builder.attempts(id);
    }

    /** The nodes on which an application has had containers, which is where its logs are. */
    public List<NodeSpec> nodesUsedBy(ApplicationId id) {
        return builder.nodesUsedBy(id);
    }

    /** An application's live containers; none if it is unknown. */
    public List<ContainerReport> containers(ApplicationId id) {
        return applications.entry(id).stream()
                .flatMap(application -> application.containers().stream())
                .map(container -> new ContainerReport(container.grant(), container.stage() == Container.Stage.RUNNING))
                .toList();
    }

    public EndedContainers endedContainers(ApplicationId id) {
        return builder.endedContainers(id);
    }

    /** What an application holds and wants in each partition where it has asked, and in the default one. None if it is not live. */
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

    /** The first rows of an application's asks that wait, oldest first, with their sizes normalised. None if it is not live. */
    public List<AskRow> asks(ApplicationId id, int limit) {
        return applications.entry(id).map(Application::asks).orElse(List.of()).stream()
                .filter(ask -> ask.count() > 0)
                .flatMap(Ask::rows)
                .limit(limit)
                .toList();
    }

    /** Why each of an application's asks waits: the most urgent, up to {@link Wait#MAX_LISTED}. None if it is not live. */
    public List<Wait> waits(ApplicationId id) {
        return applications.entry(id).map(waits::all).orElse(List.of());
    }

    /** The first of {@link #waits}. */
    public Optional<Wait> mostUrgentWait(ApplicationId id) {
        return applications.entry(id).flatMap(waits::mostUrgent);
    }

    /**
     * Tries a job against the queue plan and the nodes as they are.
     *
     * @throws KernelException if the query is beyond the limits in {@link FitQuery}
     */
    public FitReport fit(FitQuery query) {
        return fitChecker.fit(query);
    }
}
