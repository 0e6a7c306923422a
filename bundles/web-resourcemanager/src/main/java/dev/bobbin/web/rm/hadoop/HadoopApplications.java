package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.Blacklists;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.config.Links;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.resourcemanager.client.ApplicationReports;
import dev.bobbin.resourcemanager.client.TrackingUrls;
import dev.bobbin.web.http.Json;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import org.eclipse.jetty.util.URIUtil;

/** Applications and attempts with Hadoop's field names. */
final class HadoopApplications {
    static final DateTimeFormatter ISO_TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSZ", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** What Hadoop shows of an application to a caller who may not view it. */
    private static final List<String> OUTLINE = List.of(
            "id",
            "user",
            "name",
            "queue",
            "state",
            "finalStatus",
            "progress",
            "trackingUI",
            "trackingUrl",
            "clusterId",
            "applicationType",
            "applicationTags",
            "priority",
            "startedTime",
            "launchTime",
            "finishedTime",
            "elapsedTime");

    private final Links links;
    private final ClusterReport cluster;
    private final long now = System.currentTimeMillis();

    HadoopApplications(Links links, ClusterReport cluster) {
        this.links = links;
        this.cluster = cluster;
    }

    ObjectNode describe(ApplicationReports.Detailed detailed) {
        ObjectNode whole = whole(detailed);
        return detailed.isViewable() ? whole : whole.retain(OUTLINE);
    }

    private ObjectNode whole(ApplicationReports.Detailed detailed) {
        ApplicationReport application = detailed.application();
        boolean isOver = application.state().isFinal();
        boolean isRunning = application.state() == ApplicationReport.State.RUNNING;
        Optional<AttemptReport> attempt = application.attempt();

        ObjectNode app = Json.object()
                .put("id", application.id().toString())
                .put("user", application.user())
                .put("name", application.name())
                .put("queue", application.queue())
                .put("state", application.state().name())
                .put("finalStatus", application.finalStatus().name())
                .put("progress", application.progress() * 100)
                .put("trackingUI", isOver ? "History" : isRunning ? "ApplicationMaster" : "UNASSIGNED")
                .put("trackingUrl", TrackingUrls.shown(application, links).orElse(""))
                .put("diagnostics", application.diagnostics())
                .put("clusterId", cluster.startedAt())
                .put("applicationType", application.type())
                .put("applicationTags", String.join(",", new TreeSet<>(application.tags())))
                .put("priority", application.priority())
                .put("startedTime", application.submittedAt())
                .put("launchTime", application.launchedAt())
                .put("finishedTime", application.finishedAt())
                .put("elapsedTime", Math.max(0, (isOver ? application.finishedAt() : now) - application.submittedAt()));
        Optional<Grant> master = attempt.flatMap(AttemptReport::master);
        master.ifPresent(grant -> app.put("amContainerLogs", logsLink(grant, application.user()))
                .put("amHostHttpAddress", grant.nodeHttpAddress()));
        app.put("masterNodeId", master.map(grant -> grant.node().toString()).orElse(""));
        attempt.map(AttemptReport::address)
                .filter(address -> address.rpcPort() >= 0)
                .ifPresent(address -> app.put("amRPCAddress", Links.authority(address.host(), address.rpcPort())));
        addUsage(app, application);
        app.put("logAggregationStatus", application.logStatus().name())
                .put("unmanagedApplication", application.isUnmanaged());
        application.partition().ifPresent(label -> app.put("appNodeLabelExpression", label));
        if (!application.isUnmanaged()) {
            app.put("amNodeLabelExpression", application.masterPartition().orElse(""));
        }
        HadoopResources resources = new HadoopResources(cluster.resourceTypes());
        detailed.asks().forEach(row -> app.withArrayProperty("resourceRequests").add(resources.describe(row)));
        detailed.holdings()
                .forEach(holding -> app.withObjectProperty("resourceInfo")
                        .withArrayProperty("resourceUsagesByPartition")
                        .add(resources.describe(holding)));
        app.putObject("timeouts").putArray("timeout").add(lifetime(application));
        return app;
    }

    ObjectNode lifetime(ApplicationReport application) {
        long expiry = application.expiresAt();
        return Json.object()
                .put("type", "LIFETIME")
                .put("expiryTime", expiry == 0 ? "UNLIMITED" : ISO_TIME.format(Instant.ofEpochMilli(expiry)))
                .put(
                        "remainingTimeInSeconds",
                        expiry == 0 ? -1 : application.state().isFinal() ? 0 : Math.max(0, (expiry - now) / 1000));
    }

    private void addUsage(ObjectNode app, ApplicationReport application) {
        // Hadoop has no figures for an application that has ended, and says so with -1.
        boolean isOver = application.state().isFinal();
        Usage usage = application.usage();
        app.put("allocatedMB", isOver ? -1 : usage.used().memory())
                .put("allocatedVCores", isOver ? -1 : usage.used().vcores())
                .put("reservedMB", isOver ? -1 : usage.reserved().memory())
                .put("reservedVCores", isOver ? -1 : usage.reserved().vcores())
                .put("runningContainers", isOver ? -1 : usage.containers())
                .put("memorySeconds", application.resourceSeconds().memory())
                .put("vcoreSeconds", application.resourceSeconds().vcores())
                .put("queueUsagePercentage", (float) (application.queueShare() * 100))
                .put("clusterUsagePercentage", (float) (application.clusterShare() * 100));
        app.set("resourceSecondsMap", entries(application.resourceSeconds()));
        ApplicationReport.Preempted preempted = application.preempted();
        app.put("preemptedResourceMB", preempted.resources().memory())
                .put("preemptedResourceVCores", preempted.resources().vcores())
                .put("numNonAMContainerPreempted", preempted.others())
                .put("numAMContainerPreempted", preempted.masters())
                .put("preemptedMemorySeconds", application.preemptedSeconds().memory())
                .put("preemptedVcoreSeconds", application.preemptedSeconds().vcores());
    }

    ObjectNode describe(AttemptReport attempt, String user, Blacklists current) {
        Blacklists blacklists = attempt.state().isFinal() ? Blacklists.NONE : current;
        Optional<Grant> master = attempt.master();
        return Json.object()
                .put("id", attempt.id().number())
                .put("startTime", attempt.startedAt())
                .put("finishedTime", attempt.finishedAt())
                .put("containerId", master.map(grant -> grant.id().toString()).orElse(""))
                .put("nodeHttpAddress", master.map(Grant::nodeHttpAddress).orElse(""))
                .put("nodeId", master.map(grant -> grant.node().toString()).orElse(""))
                .put("logsLink", master.map(grant -> logsLink(grant, user)).orElse(""))
                .put("blacklistedNodes", String.join(", ", blacklists.byMaster()))
                .put("nodesBlacklistedBySystem", String.join(", ", blacklists.forMaster()))
                // JSON within the text. Hadoop has the ports only of containers that a node reports them for.
                .put("exportPorts", master.isPresent() ? "null" : "")
                .put("appAttemptId", attempt.id().toString())
                .put("appAttemptState", attempt.state().name());
    }

    /** As the route of one attempt has it. */
    ObjectNode describeAlone(AttemptReport attempt) {
        MasterAddress address = attempt.address();
        ObjectNode info = Json.object()
                .put("appAttemptId", attempt.id().toString())
                .put("host", address.host().isEmpty() ? "N/A" : address.host())
                .put("rpcPort", address.rpcPort())
                .put("trackingUrl", links.tracking(attempt.id().application()))
                .put("originalTrackingUrl", address.trackingUrl().isEmpty() ? "N/A" : address.trackingUrl())
                .put("diagnosticsInfo", attempt.diagnostics())
                .put("appAttemptState", attempt.state().name());
        attempt.master()
                .ifPresent(master -> info.put("amContainerId", master.id().toString()));
        return info.put("startedTime", attempt.startedAt()).put("finishedTime", attempt.finishedAt());
    }

    ObjectNode describe(Grant container, String user) {
        ObjectNode info = Json.object()
                .put("containerId", container.id().toString())
                .put("allocatedMB", container.size().memory())
                .put("allocatedVCores", container.size().vcores())
                .put("assignedNodeId", container.node().toString())
                .put("priority", container.priority())
                .put("startedTime", container.grantedAt())
                .put("finishedTime", 0)
                .put("elapsedTime", Math.max(0, now - container.grantedAt()))
                .put("logUrl", logsLink(container, user))
                .put("containerExitStatus", 0)
                .put("containerState", "RUNNING")
                .put("nodeHttpAddress", links.node(container.nodeHttpAddress()))
                .put("nodeId", container.node().toString());
        return info.set("allocatedResources", entries(container.size()));
    }

    private ObjectNode entries(Resources amounts) {
        ObjectNode map = Json.object();
        ArrayNode entries = map.putArray("entry");
        cluster.resourceTypes()
                .named(amounts)
                .forEach((type, amount) -> entries.addObject().put("key", type).put("value", amount));
        return map;
    }

    private String logsLink(Grant container, String user) {
        return links.node(container.nodeHttpAddress()) + "/node/containerlogs/" + container.id() + "/"
                + URIUtil.encodePath(user);
    }
}
