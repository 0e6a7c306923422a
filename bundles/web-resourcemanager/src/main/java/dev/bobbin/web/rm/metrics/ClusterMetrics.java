package dev.bobbin.web.rm.metrics;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.cluster.report.Totals;
import dev.bobbin.daemon.CachedAnswer;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.resourcemanager.service.ApplicationReports;
import dev.bobbin.resourcemanager.service.ClientServices;
import dev.bobbin.resourcemanager.service.ClusterReports;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.metrics.Exposition;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A ResourceManager's figures. Thread-safe. */
public final class ClusterMetrics {
    private final ClusterReports reports;
    private final PolicyTally tally = new PolicyTally();
    private final CachedAnswer<List<ApplicationReports.Waiting>> waiting;
    private final CachedAnswer<List<PartitionReport>> partitions;

    public ClusterMetrics(ActiveManager manager) {
        ClientServices clients = manager.services().clients();
        reports = clients.cluster();
        waiting = new CachedAnswer<>(() -> clients.applications().waiting().toList());
        partitions = new CachedAnswer<>(reports::partitions);
        manager.policies().addListener(tally);
    }

    public static Reply ofStandby() {
        return begin(false).reply();
    }

    private static Exposition begin(boolean isActive) {
        Exposition out = new Exposition();
        out.gauge("active", "1 on the active ResourceManager, and 0 on a standby.", isActive ? 1 : 0);
        return out;
    }

    public Reply scrape() {
        Exposition out = begin(true);
        ClusterReport cluster = reports.cluster();
        cluster.applications().forEach((state, count) -> {
            if (state.isFinal()) {
                out.counter("applications_ended", "Applications that have ended.", count, "state", word(state));
            } else {
                out.gauge("applications", "Live applications.", count, "state", word(state));
            }
        });
        cluster.nodes().forEach((state, count) -> out.gauge("nodes", "Nodes.", count, "state", word(state)));
        out.gauge(
                "nodes_avoided", "Nodes that are avoided because launches keep failing there.", cluster.avoidedNodes());
        for (PartitionReport partition : partitions.get()) {
            addPartition(out, partition, cluster.resourceTypes());
        }
        addWaits(out);
        addScheduling(out);
        tally.addTo(out);
        out.gauge(
                "store_writable",
                "0 while changes wait in memory, and submissions are refused.",
                reports.isStoreWritable() ? 1 : 0);
        return out.reply();
    }

    private void addPartition(Exposition out, PartitionReport partition, ResourceTypes types) {
        String label = partition.name();
        for (PartitionReport.Devices devices : partition.devices()) {
            Map.of(
                            "allocated",
                            devices.allocated(),
                            "free",
                            devices.free() - devices.stranded(),
                            "stranded",
                            devices.stranded())
                    .forEach((state, count) -> out.gauge(
                            "devices",
                            "Devices. A stranded one is not allocated, and lacks the memory or vcores to be.",
                            count,
                            "partition",
                            label,
                            "resource",
                            devices.type(),
                            "state",
                            state));
        }
        reports.queues(label).stream()
                .flatMap(QueueReport::flatten)
                .forEach(queue -> addQueue(out, queue, label, types));
    }

    private static void addQueue(Exposition out, QueueReport queue, String label, ResourceTypes types) {
        Usage usage = queue.usage();
        Map.of(
                        "guarantee",
                        queue.entitlement().guarantee(),
                        "maximum",
                        queue.entitlement().maximum(),
                        "used",
                        usage.used(),
                        "pending",
                        usage.pending(),
                        "reserved",
                        usage.reserved())
                .forEach((kind, amounts) -> types.named(amounts)
                        .forEach((type, amount) -> out.gauge(
                                "queue_resources",
                                "A queue's resources, with those of the queues below it.",
                                (double) amount,
                                "queue",
                                queue.path(),
                                "partition",
                                label,
                                "resource",
                                type,
                                "kind",
                                kind)));
        Map.of("running", (long) usage.containers(), "pending", usage.pendingContainers(), "reserved", (long)
                        usage.reservedContainers())
                .forEach((state, count) -> out.gauge(
                        "queue_containers",
                        "A queue's containers.",
                        (double) count,
                        "queue",
                        queue.path(),
                        "partition",
                        label,
                        "state",
                        state));
        if (label.isEmpty()) {
            out.gauge(
                    "queue_applications", "A queue's live applications.", queue.applications(), "queue", queue.path());
        }
    }

    private void addWaits(Exposition out) {
        long now = System.currentTimeMillis();
        waiting.get().stream()
                .collect(Collectors.groupingBy(each -> each.application().queue()))
                .forEach((queue, all) -> {
                    all.stream()
                            .flatMap(each -> each.reason().stream())
                            .collect(Collectors.groupingBy(reason -> reason, Collectors.counting()))
                            .forEach((reason, count) -> out.gauge(
                                    "waiting_applications",
                                    "Applications that wait, by what their most urgent ask waits for.",
                                    (double) count,
                                    "queue",
                                    queue,
                                    "reason",
                                    word(reason)));
                    all.stream()
                            .map(ApplicationReports.Waiting::application)
                            .filter(application -> application.state() == ApplicationReport.State.ACCEPTED)
                            .mapToLong(application -> application
                                    .attempt()
                                    .map(AttemptReport::startedAt)
                                    .orElse(now))
                            .min()
                            .ifPresent(since -> out.gauge(
                                    "longest_accepted_seconds",
                                    "For how long the oldest of a queue's masters has waited for a container, or failed to register.",
                                    Math.max(0, now - since) / 1e3,
                                    "queue",
                                    queue));
                });
    }

    private void addScheduling(Exposition out) {
        Totals totals = reports.totals();
        out.counter("containers_granted", "Containers granted.", (double) totals.grants());
        out.counter("containers_preempted", "Containers killed to make room.", (double) totals.preemptions());
        out.histogram(
                "allocation_wait_seconds",
                "From when an ask began to wait until each grant.",
                Totals.WAIT_BOUNDS.stream().map(millis -> millis / 1e3).toList(),
                totals.grantsByWait(),
                totals.waitedMillis() / 1e3);
        LoopReport load = reports.load();
        out.gauge(
                "scheduler_busy_ratio",
                "The part of the last minute for which the scheduling thread had work.",
                load.busyShare());
        out.gauge("scheduler_waiting_calls", "Calls that wait for the scheduling thread.", load.waitingCalls());
        out.gauge("scheduler_stuck_threads", "Threads that were given up inside a plugin.", load.abandonedThreads());
        PolicyReport report = reports.policies();
        report.policies()
                .forEach((kind, name) -> out.gauge(
                        "policy_in_force", "1 for each policy in force.", 1, "kind", kind.label(), "name", name));
        out.gauge(
                "queue_rules_in_force",
                "0 while the queue rules are out for having hung, and no application is admitted.",
                report.areRulesRevoked() ? 0 : 1);
        out.counter(
                "queue_rules_failed_calls",
                "Calls that the queue rules did not answer, because they threw or were out.",
                (double) report.failedRuleCalls());
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
