package dev.bobbin.web.node;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Links;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.port.Exit;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Versions;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.util.URIUtil;

/** Hadoop's documents under {@code /ws/v1/node}. The "allocated" figures are what the node offers, not what is in use. */
final class HadoopNode {
    private final NodeManager node;
    private final Configuration configuration;
    private final ViewPermissions viewers;
    private final int port;
    private final long startedAt = System.currentTimeMillis();

    HadoopNode(NodeContext context) {
        node = context.node();
        configuration = context.configuration();
        viewers = ViewPermissions.of(context);
        port = context.port();
    }

    Reply info() {
        NodeManager.Status status = node.status();
        Settings settings = configuration.settings();
        long memory = status.capacity().memory();
        ObjectNode info = Json.object()
                .put("healthReport", status.healthReport())
                .put("totalVmemAllocatedContainersMB", (long)
                        (memory * settings.decimal("yarn.nodemanager.vmem-pmem-ratio", 2.1)))
                .put("totalPmemAllocatedContainersMB", memory)
                .put("totalVCoresAllocatedContainers", status.capacity().vcores())
                .put("vmemCheckEnabled", settings.flag("yarn.nodemanager.vmem-check-enabled", false))
                .put("pmemCheckEnabled", settings.flag("yarn.nodemanager.pmem-check-enabled", true))
                .put("lastNodeUpdateTime", status.checked().toEpochMilli())
                .put(
                        "resourceTypes",
                        configuration.resourceTypes().all().stream()
                                .map(HadoopNode::describe)
                                .collect(Collectors.joining(", ")))
                .put("nodeHealthy", status.isHealthy());
        Versions.addTo(info, "nodeManager");
        info.put("id", node.id().toString())
                .put("nodeHostName", node.id().host())
                .put("nmStartupTime", startedAt);
        return new Reply.Document("nodeInfo", info);
    }

    /** A node takes a container as soon as it hears of an application, and forgets the application when it ends. So all are running. */
    Reply applications(HttpCall call) {
        boolean wantsRunning = call.text("state").orElse("RUNNING").equalsIgnoreCase("RUNNING");
        Stream<ObjectNode> apps = new TreeMap<>(node.applications())
                .entrySet().stream()
                        .filter(each -> wantsRunning
                                && call.text("user")
                                        .map(each.getValue()::equals)
                                        .orElse(true))
                        .filter(each -> viewers.include(call.caller(), each.getKey()))
                        .map(each -> describe(each.getKey(), each.getValue()));
        return new Reply.Document("apps", Json.listed("app", apps));
    }

    Reply application(HttpCall call) {
        ApplicationId id = call.path("id", ApplicationId::parse);
        viewers.require(call.caller(), id);
        String user = node.applications().get(id);
        if (user == null) {
            throw HttpError.notFound("app with id " + id + " not found");
        }
        return new Reply.Document("app", describe(id, user));
    }

    private ObjectNode describe(ApplicationId id, String user) {
        ObjectNode app =
                Json.object().put("id", id.toString()).put("state", "RUNNING").put("user", user);
        node.containers().stream()
                .filter(each -> each.id().application().equals(id))
                .forEach(each ->
                        app.withArrayProperty("containerids").add(each.id().toString()));
        return app;
    }

    Reply containers(HttpCall call) {
        Stream<ObjectNode> containers = node.containers().stream()
                .filter(each -> viewers.include(call.caller(), each.id().application()))
                .map(this::describe);
        return new Reply.Document("containers", Json.listed("container", containers));
    }

    Reply container(HttpCall call) {
        ContainerId id = ContainerLogApi.container(call);
        viewers.require(call.caller(), id.application());
        return new Reply.Document(
                "container",
                node.containers().stream()
                        .filter(each -> each.id().equals(id))
                        .map(this::describe)
                        .findFirst()
                        .orElseThrow(() -> HttpError.notFound("container with id, " + id + ", not found")));
    }

    private ObjectNode describe(NodeManager.ContainerSummary container) {
        ObjectNode info = Json.object()
                .put("id", container.id().toString())
                .put("state", container.exit().isPresent() ? "DONE" : "RUNNING")
                .put("exitCode", container.exit().map(Exit::status).orElse(ExitStatus.NONE))
                .put("diagnostics", container.exit().map(Exit::diagnostics).orElse(""))
                .put("user", container.user())
                .put("totalMemoryNeededMB", container.size().memory())
                .put("totalVCoresNeeded", container.size().vcores())
                .put("executionType", "GUARANTEED")
                .put(
                        "containerLogsLink",
                        configuration.protection().url(Links.authority(node.id().host(), port)) + "/node/containerlogs/"
                                + container.id() + "/" + URIUtil.encodePath(container.user()))
                .put("nodeId", node.id().toString());
        node.logs(container.id()).keySet().forEach(info.withArrayProperty("containerLogFiles")::add);
        return info;
    }

    private static String describe(ResourceType type) {
        return type.name()
                + (type.unit().symbol().isEmpty() ? "" : " (unit=" + type.unit().symbol() + ")");
    }
}
