package dev.bobbin.web.node;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.client.model.ContainerLogs;
import dev.bobbin.node.NodeManager;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Serves containers' logs. A file's name is only ever looked up among the node's own. */
final class ContainerLogApi {
    /** How much of each file a link from a report shows at first. */
    private static final long TAIL_BYTES = 4096;

    private final NodeManager node;

    private final ViewPermissions viewers;

    private final LogReferrals referrals;

    ContainerLogApi(NodeContext context) {
        node = context.node();
        viewers = ViewPermissions.of(context);
        referrals = new LogReferrals(context.configuration(), node.id());
    }

    Reply containers(HttpCall call) throws IOException {
        List<ContainerLogs> containers = new ArrayList<>();
        ApplicationId application = call.path("id", ApplicationId::parse);
        viewers.require(call.caller(), application);
        Optional<String> only = call.text("container");
        for (ContainerId container : node.containersWithLogs(application)) {
            if (only.isPresent() && !only.get().equals(container.toString())) {
                continue;
            }
            Map<String, Long> sizes = new LinkedHashMap<>();
            LogFile.all(node.logs(container)).forEach(log -> sizes.put(log.name(), log.size()));
            containers.add(new ContainerLogs(container.toString(), sizes));
        }
        return new Reply.Value(containers);
    }

    Reply raw(HttpCall call) throws IOException {
        LogFile log = log(call);
        long offset = call.number("offset", 0, Long.MIN_VALUE);
        long end = call.number("end", log.size(), 0);
        return new Reply.Text(out -> log.copy(offset, end, out));
    }

    Reply hadoopList(HttpCall call) throws IOException {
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
    Reply hadoopLog(HttpCall call) throws IOException {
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

    Reply overview(HttpCall call) throws IOException {
        ContainerId container = container(call);
        if (node.logs(container).isEmpty()) {
            return referrals
                    .ofPage(call, container, Optional.empty())
                    .orElseGet(
                            () -> new Reply.Redirect(referrals.manager() + "/cluster/app/" + container.application()));
        }
        List<LogFile> logs = logs(call);
        return new Reply.Text(out -> {
            write(
                    out,
                    "The logs of " + container + ", each from its last " + TAIL_BYTES
                            + " bytes. Add /FILE to this address for a whole file.");
            for (LogFile log : logs) {
                write(out, "", "==> " + log.name() + " (" + log.size() + " bytes) <==");
                log.copy(-TAIL_BYTES, log.size(), out);
            }
        });
    }

    /** Has a route for pages send callers after logs that have left the node. */
    Route.Action orToPage(Route.Action local) {
        return call ->
                referred(call, local, () -> referrals.ofPage(call, container(call), Optional.of(call.path("file"))));
    }

    /** Likewise for one of Hadoop's REST routes. */
    Route.Action orToService(Route.Action local, boolean namesFile) {
        return call -> referred(
                call,
                local,
                () -> referrals.ofService(
                        call, container(call), namesFile ? Optional.of(call.path("file")) : Optional.empty()));
    }

    private Reply referred(HttpCall call, Route.Action local, Supplier<Optional<Reply>> elsewhere) throws IOException {
        Optional<Reply> referral = node.logs(container(call)).isEmpty() ? elsewhere.get() : Optional.empty();
        return referral.isPresent() ? referral.get() : local.answer(call);
    }

    /** Spark's links end in {@code ?start=-4096}. */
    Reply page(HttpCall call) throws IOException {
        LogFile log = log(call);
        long start = call.number("start", 0, Long.MIN_VALUE);
        long end = call.number("end", log.size(), Long.MIN_VALUE);
        return new Reply.Text(out -> log.copy(start, end, out));
    }

    private List<LogFile> logs(HttpCall call) throws IOException {
        ContainerId container = container(call);
        List<LogFile> logs = LogFile.all(node.logs(container));
        viewers.require(call.caller(), container.application());
        if (logs.isEmpty()) {
            throw HttpError.notFound("This node has no logs of " + container
                    + ". If they have been aggregated, run: bobbin logs " + container.application());
        }
        return logs;
    }

    private LogFile log(HttpCall call) throws IOException {
        List<LogFile> logs = logs(call);
        String name = call.path("file");
        return logs.stream()
                .filter(log -> log.name().equals(name))
                .findFirst()
                .orElseThrow(() -> HttpError.notFound(container(call) + " has no log " + name + ". It has: "
                        + logs.stream().map(LogFile::name).collect(Collectors.joining(", "))));
    }

    static ContainerId container(HttpCall call) {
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
