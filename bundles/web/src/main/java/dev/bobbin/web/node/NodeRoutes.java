package dev.bobbin.web.node;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.client.model.ContainerLogs;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.NodePlugins;
import dev.bobbin.web.http.Call;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.metrics.NodeMetrics;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.HttpStatus;

/** Everything that a NodeManager serves over HTTP. A file's name is only ever looked up among the node's own. */
public final class NodeRoutes {
    /** How much of each file a link from a report shows at first. */
    private static final long TAIL_BYTES = 4096;

    private final NodeManager node;

    private final Viewers viewers;

    /** The URL of the ResourceManager. */
    private final String manager;

    private NodeRoutes(NodeManager node, Viewers viewers, String manager) {
        this.manager = manager;
        this.viewers = viewers;
        this.node = node;
    }

    public static List<Route> of(
            NodeManager node, NodePlugins plugins, Configuration configuration, Identities identities, int port) {
        Viewers viewers = Viewers.of(node, identities, configuration);
        HadoopNode hadoop = new HadoopNode(node, configuration, viewers, port);
        NodeRoutes routes = new NodeRoutes(
                node, viewers, configuration.protection().url(Links.authority(configuration.address(Endpoint.WEB))));
        DeviceApi devices = new DeviceApi(node, plugins);
        return List.of(
                Route.get("/ws/v1/node", call -> hadoop.info()),
                Route.get("/ws/v1/node/info", call -> hadoop.info()),
                Route.get("/ws/v1/node/apps", hadoop::applications),
                Route.get("/ws/v1/node/apps/{id}", hadoop::application),
                Route.get("/ws/v1/node/containers", hadoop::containers),
                Route.get("/ws/v1/node/containers/{id}", call -> hadoop.container(call, container(call))),
                Route.get("/metrics", call -> NodeMetrics.of(node)),
                Route.open("/health", call -> new Reply.Value("UP")),
                Route.open("/ready", call -> routes.readiness()),
                Route.get("/ws/v1/node/containers/{id}/logs", routes::hadoopList),
                Route.get("/ws/v1/node/containers/{id}/logs/{file}", routes::hadoopLog),
                Route.get("/ws/v1/node/containerlogs/{id}/{file}", routes::hadoopLog),
                Route.get("/node/containerlogs/{id}/{user}", routes::overview),
                Route.get("/node/containerlogs/{id}/{user}/{file}", routes::page),
                Route.get("/api/v1/apps/{id}/containers", routes::containers),
                Route.get("/api/v1/containers/{id}/logs/{file}", routes::raw),
                Route.get("/api/v1/devices", call -> devices.devices()),
                Route.get("/api/v1/plugins", call -> devices.plugins()),
                Route.forAdministrators("POST", "/api/v1/token/check", call -> new Reply.Value(true)),
                Route.forAdministrators("POST", "/api/v1/plugins", devices::install),
                Route.forAdministrators("DELETE", "/api/v1/plugins/{name}", devices::remove));
    }

    private Reply readiness() {
        NodeManager.Status status = node.status();
        if (!node.registered().isDone() || node.failed().isDone() || !status.isHealthy()) {
            throw new HttpError(
                    HttpStatus.SERVICE_UNAVAILABLE_503,
                    status.isHealthy() ? "The node is not registered." : "The node is unhealthy.");
        }
        return new Reply.Value("READY");
    }

    private Reply containers(Call call) throws IOException {
        List<ContainerLogs> containers = new ArrayList<>();
        ApplicationId application = call.path("id", ApplicationId::parse);
        viewers.require(call.caller(), application);
        for (ContainerId container : node.containersWithLogs(application)) {
            Map<String, Long> sizes = new LinkedHashMap<>();
            LogFile.all(node.logs(container)).forEach(log -> sizes.put(log.name(), log.size()));
            containers.add(new ContainerLogs(container.toString(), sizes));
        }
        return new Reply.Value(containers);
    }

    private Reply raw(Call call) throws IOException {
        LogFile log = log(call);
        long offset = call.number("offset", 0, Long.MIN_VALUE);
        return new Reply.Text(out -> log.copy(offset, log.size(), out));
    }

    private Reply hadoopList(Call call) throws IOException {
        ObjectNode logs = Json.object();
        ArrayNode files = logs.putArray("containerLogInfo");
        for (LogFile log : logs(call)) {
            files.addObject()
                    .put("fileName", log.name())
                    .put("fileSize", Long.toString(log.size()))
                    .put("lastModifiedTime", log.modified());
        }
        logs.put("logAggregationType", "LOCAL")
                .put("containerId", container(call).toString())
                .put("nodeId", node.id().toString());
        return new Reply.Document("containerLogsInfo", logs);
    }

    /** A negative size counts from the end. */
    private Reply hadoopLog(Call call) throws IOException {
        LogFile log = log(call);
        ContainerId container = container(call);
        long size = call.number("size", Long.MAX_VALUE, Long.MIN_VALUE);
        return new Reply.Text(out -> writeFramed(container, log, size, out));
    }

    /** The frame that {@code yarn logs} prints around each file, and that scripts split its output by. */
    private void writeFramed(ContainerId container, LogFile log, long size, OutputStream out) throws IOException {
        String title = "Container: " + container + " on " + node.id();
        String end = "End of LogType:" + log.name();
        write(
                out,
                title,
                "LogAggregationType: LOCAL",
                "=".repeat(title.length()),
                "LogType:" + log.name(),
                "LogLastModifiedTime:" + log.modified(),
                "LogLength:" + log.size(),
                "LogContents:");
        log.copy(Math.min(size, 0), size < 0 ? log.size() : size, out);
        write(out, end + ".", "*".repeat(end.length() + 50), "");
    }

    private Reply overview(Call call) throws IOException {
        // Reports go on linking here after the logs have been aggregated.
        if (node.logs(container(call)).isEmpty()) {
            return new Reply.Redirect(
                    manager + "/cluster/app/" + container(call).application());
        }
        List<LogFile> logs = logs(call);
        return new Reply.Text(out -> {
            write(
                    out,
                    "The logs of " + container(call) + ", each from its last " + TAIL_BYTES
                            + " bytes. Add /FILE to this address for a whole file.");
            for (LogFile log : logs) {
                write(out, "", "==> " + log.name() + " (" + log.size() + " bytes) <==");
                log.copy(-TAIL_BYTES, log.size(), out);
            }
        });
    }

    /** Spark's links end in {@code ?start=-4096}. */
    private Reply page(Call call) throws IOException {
        LogFile log = log(call);
        long start = call.number("start", 0, Long.MIN_VALUE);
        long end = call.number("end", log.size(), Long.MIN_VALUE);
        return new Reply.Text(out -> log.copy(start, end, out));
    }

    private List<LogFile> logs(Call call) throws IOException {
        ContainerId container = container(call);
        List<LogFile> logs = LogFile.all(node.logs(container));
        viewers.require(call.caller(), container.application());
        if (logs.isEmpty()) {
            throw HttpError.notFound("This node has no logs of " + container
                    + ". If they have been aggregated, run: bobbin logs " + container.application());
        }
        return logs;
    }

    private LogFile log(Call call) throws IOException {
        List<LogFile> logs = logs(call);
        String name = call.path("file");
        return logs.stream()
                .filter(log -> log.name().equals(name))
                .findFirst()
                .orElseThrow(() -> HttpError.notFound(container(call) + " has no log " + name + ". It has: "
                        + logs.stream().map(LogFile::name).collect(Collectors.joining(", "))));
    }

    private static ContainerId container(Call call) {
        try {
            return ContainerId.parse(call.path("id"));
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest("invalid container id, " + call.path("id"));
        }
    }

    private static void write(OutputStream out, String... lines) throws IOException {
        out.write((String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
