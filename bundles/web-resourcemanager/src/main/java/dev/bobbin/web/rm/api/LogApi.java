package dev.bobbin.web.rm.api;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.client.model.LogsInfo;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.LogStatus;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.client.Throttle;
import dev.bobbin.resourcemanager.port.HadoopFormats;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.NodeQueries;
import dev.bobbin.web.rm.access.Requesters;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpStatus;

/** Fetches applications' logs from their nodes and from the archive, for callers who cannot reach those. */
final class LogApi {
    private static final int MOST_FILES = 5000;
    private static final int LARGEST_TAIL = 1 << 20;
    private static final Duration SEARCH = Duration.ofSeconds(5);

    private final ClientServices services;
    private final HadoopFormats hadoop;
    private final NodeQueries calls;
    private final Throttle archive = new Throttle(4);

    LogApi(ClientServices services, HadoopFormats hadoop, NodeQueries calls) {
        this.services = services;
        this.hadoop = hadoop;
        this.calls = calls;
    }

    List<Route> routes() {
        return List.of(
                Route.get("/api/v1/apps/{id}/logs", this::list),
                Route.get("/api/v1/apps/{id}/logs/{container}/{file}", this::tail));
    }

    /** Looks for a few seconds, at all of an application's nodes or at one. */
    private Reply list(HttpCall call) throws IOException {
        ApplicationReport application = viewed(call);
        Set<LogsInfo.Entry> logs =
                new TreeSet<>(Comparator.comparing(LogsInfo.Entry::container).thenComparing(LogsInfo.Entry::file));
        List<String> gaps = new ArrayList<>();
        long deadline = System.nanoTime() + SEARCH.toNanos();
        BooleanSupplier isEnough = () -> logs.size() >= MOST_FILES || System.nanoTime() - deadline > 0;
        if (application.state().isFinal() && application.logStatus() != LogStatus.DISABLED) {
            try {
                search(application, (container, file, size, content) -> {
                    logs.add(new LogsInfo.Entry(container.toString(), file, size, ""));
                    return isEnough.getAsBoolean();
                });
            } catch (HttpError e) {
                gaps.add(String.valueOf(e.getMessage()));
            }
        }
        for (NodeSpec node : nodes(call, application).toList()) {
            if (isEnough.getAsBoolean()) {
                gaps.add("There are more logs than can be listed here. See: bobbin logs " + application.id());
                break;
            }
            try {
                calls.ask(node, client -> client.containers(application.id()))
                        .forEach(container -> container
                                .files()
                                .forEach((file, size) -> logs.add(new LogsInfo.Entry(
                                        container.container(),
                                        file,
                                        size,
                                        node.id().toString()))));
            } catch (HttpError e) {
                gaps.add(String.valueOf(e.getMessage()));
            }
        }
        return new Reply.Value(new LogsInfo(List.copyOf(logs), gaps));
    }

    private ApplicationReport viewed(HttpCall call) {
        return services.access().require(Requesters.of(call), AccessControl.Right.VIEW, ApplicationApi.id(call));
    }

    private Stream<NodeSpec> nodes(HttpCall call, ApplicationReport application) {
        return services.applications().nodesUsed(Requesters.of(call), application.id()).stream()
                .filter(node ->
                        call.text("node").map(node.id().toString()::equals).orElse(true));
    }

    /** The end of a log: from the node that the call names, or else from the archive. */
    private Reply tail(HttpCall call) throws IOException {
        ApplicationReport application = viewed(call);
        ContainerId wanted = call.path("container", ContainerId::parse);
        String name = call.path("file");
        int limit = (int) Math.min(call.number("bytes", 64 << 10, 1), LARGEST_TAIL);
        if (!wanted.application().equals(application.id())) {
            throw HttpError.badRequest(wanted + " does not belong to " + application.id());
        }
        List<byte[]> found = new ArrayList<>();
        if (call.text("node").isPresent()) {
            try {
                nodes(call, application)
                        .forEach(node -> found.add(calls.ask(node, client -> client.tail(wanted, name, limit))));
            } catch (HttpError gone) {
                if (!application.state().isFinal()) {
                    throw gone;
                }
            }
        }
        if (found.isEmpty()) {
            search(application, (container, file, size, content) -> {
                if (container.equals(wanted) && file.equals(name)) {
                    content.skipNBytes(Math.max(0, size - limit));
                    found.add(content.readNBytes(limit));
                }
                return !found.isEmpty();
            });
        }
        byte[] text = found.stream()
                .findFirst()
                .orElseThrow(() -> HttpError.notFound("No log " + name + " of " + wanted + " is there."));
        return new Reply.Text(out -> out.write(text));
    }

    private void search(ApplicationReport application, HadoopFormats.LogVisitor visitor) {
        archive.call(() -> {
            try {
                hadoop.readAggregatedLogs(application.id(), application.user(), visitor);
                return true;
            } catch (IOException e) {
                throw new HttpError(HttpStatus.BAD_GATEWAY_502, String.valueOf(e.getMessage()));
            }
        });
    }
}
