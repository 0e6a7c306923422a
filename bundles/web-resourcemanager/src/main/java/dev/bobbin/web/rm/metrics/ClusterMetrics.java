package dev.bobbin.web.rm.metrics;

import dev.bobbin.api.plugin.Metric;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.cluster.report.Totals;
import dev.bobbin.daemon.CachedAnswer;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.policy.PolicyMetrics;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.resourcemanager.client.ApplicationReports;
import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.resourcemanager.policy.ProbationReport;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.metrics.Exposition;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A ResourceManager's figures. Thread-safe. */
public final class ClusterMetrics {
    private final ClusterReports reports;
    private final CachedAnswer<List<PolicyMetrics>> published;
    private final CachedAnswer<ProbationReport> probation;
    private final PolicyTally tally = new PolicyTally();
    private final CachedAnswer<List<ApplicationReports.Waiting>> waiting;
    private final CachedAnswer<List<PartitionReport>> partitions;

    public ClusterMetrics(ActiveManager manager) {
        ClientServices clients = manager.services().clients();
        reports = clients.cluster();
        waiting = new CachedAnswer<>(() -> clients.applications().waiting().toList());
        partitions = new CachedAnswer<>(reports::partitions);
        published = new CachedAnswer<>(manager.policies()::metrics);
        probation = new CachedAnswer<>(manager.policies().watch()::report);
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
        waiting.get().stream()
                .collect(Collectors.groupingBy(each -> each.application().queue()))
                .forEach((queue, applications) -> addWaits(out.labelled("queue", queue), applications));
        addScheduling(out);
        tally.addTo(out);
        ProbationMetrics.add(out, probation.get());
        published.get().forEach(policy -> addPublished(out, policy));
        out.gauge(
                "store_writable",
                "0 while changes wait in memory, and submissions are refused.",
                reports.isStoreWritable() ? 1 : 0);
        return out.reply();
    }

    private void addPartition(Exposition out, PartitionReport partition, ResourceTypes types) {
        String label = partition.name();
        String help = "Devices. A stranded one is not allocated, and lacks the memory or vcores to be.";
        for (PartitionReport.Devices devices : partition.devices()) {
            Exposition.Gauges own = out.labelled("partition", label, "resource", devices.type());
            own.gauge("devices", help, devices.allocated(), "state", "allocated");
            own.gauge("devices", help, devices.free() - devices.stranded(), "state", "free");
            own.gauge("devices", help, devices.stranded(), "state", "stranded");
        }
        reports.queues(label).stream()
                .flatMap(QueueReport::flatten)
                .forEach(queue -> addQueue(out, queue, label, types));
    }

    private static void addQueue(Exposition out, QueueReport queue, String label, ResourceTypes types) {
        Usage usage = queue.usage();
        Exposition.Gauges own = out.labelled("queue", queue.path(), "partition", label);
        Map<String, Resources> kinds = Map.of(
                "guarantee",
                queue.entitlement().guarantee(),
                "maximum",
                queue.entitlement().maximum(),
                "used",
                usage.used(),
                "pending",
                usage.pending(),
                "reserved",
                usage.reserved());
        String resources = "A queue's resources, with those of the queues below it.";
        kinds.forEach((kind, amounts) -> types.named(amounts)
                .forEach((type, amount) ->
                        own.gauge("queue_resources", resources, (double) amount, "resource", type, "kind", kind)));
        String containers = "A queue's containers.";
        own.gauge("queue_containers", containers, usage.containers(), "state", "running");
        own.gauge("queue_containers", containers, (double) usage.pendingContainers(), "state", "pending");
        own.gauge("queue_containers", containers, usage.reservedContainers(), "state", "reserved");
        if (label.isEmpty()) {
            out.gauge(
                    "queue_applications", "A queue's live applications.", queue.applications(), "queue", queue.path());
        }
    }

    private static void addWaits(Exposition.Gauges queue, List<ApplicationReports.Waiting> applications) {
        String help = "Applications that wait, by what their most urgent ask waits for.";
        applications.stream()
                .flatMap(each -> each.reason().stream())
                .collect(Collectors.groupingBy(ClusterMetrics::word, Collectors.counting()))
                .forEach(
                        (reason, count) -> queue.gauge("waiting_applications", help, (double) count, "reason", reason));
        long now = System.currentTimeMillis();
        applications.stream()
                .map(ApplicationReports.Waiting::application)
                .filter(application -> application.state() == ApplicationReport.State.ACCEPTED)
                .map(ApplicationReport::attempt)
                .mapToLong(attempt -> attempt.map(AttemptReport::startedAt).orElse(now))
                .min()
                .ifPresent(since -> queue.gauge(
                        "longest_accepted_seconds",
                        "For how long the oldest of a queue's masters has waited for a container, or failed to register.",
                        Math.max(0, now - since) / 1e3));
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

    /** The names of a policy's own figures begin with its kind, so they clash with no others. */
    private static void addPublished(Exposition out, PolicyMetrics policy) {
        Exposition.Gauges own = out.labelled("kind", policy.kind().label(), "name", policy.name());
        own.gauge(
                "policy_state_ratio",
                "How full a policy's state is.",
                (double) policy.stateSize() / PolicyHost.MAX_STATE);
        own.gauge("policy_dropped_metrics", "A policy's figures that are too many, or repeats.", policy.dropped());
        for (Metric metric : policy.metrics()) {
            String name = "plugin_" + policy.kind().label() + "_" + metric.name();
            String[] labels = Stream.concat(
                            Stream.of("policy", policy.name()),
                            metric.labels().entrySet().stream()
                                    .flatMap(label -> Stream.of(label.getKey(), label.getValue())))
                    .toArray(String[]::new);
            if (metric.isCounter()) {
                out.counter(name, metric.help(), metric.value(), labels);
            } else {
                out.gauge(name, metric.help(), metric.value(), labels);
            }
        }
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
