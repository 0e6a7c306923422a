package dev.bobbin.web.rm.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.client.model.LogsInfo;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.LogStatus;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.port.HadoopFormats;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.CallerLimit;
import dev.bobbin.web.rm.NodeQueries;
import dev.bobbin.web.rm.access.Requesters;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;

/** Fetches applications' logs from their nodes and from the archive, for callers who cannot reach those. */
final class LogApi {
    private static final String LOG = "/api/v1/apps/{id}/logs/{container}/{file}";
    private static final String DOWNLOADS = "/api/v1/downloads/";
    private static final int MOST_FILES = 5000;
    private static final int USUAL_PART = 64 << 10;
    private static final int LARGEST_PART = 1 << 20;
    private static final Duration LISTING = Duration.ofSeconds(5);
    private static final Duration SEARCH = Duration.ofSeconds(2);

    /** Less than the console waits, so that it gets a cause, and leaves no reading behind when it asks again. */
    private static final Duration LONGEST_READING = Duration.ofSeconds(18);

    private final ClientServices services;
    private final NodeQueries calls;
    private final LogSources sources;
    private final DownloadPasses passes = new DownloadPasses(InstantSource.system());
    private final CallerLimit readers = new CallerLimit(8, "readings of logs");

    /** Apart from the readers, since a download lasts as long as its caller takes. */
    private final CallerLimit downloads = new CallerLimit(4, "downloads");

    LogApi(ClientServices services, HadoopFormats hadoop, NodeQueries calls) {
        this.services = services;
        this.calls = calls;
        sources = new LogSources(hadoop, calls);
    }

    List<Route> routes() {
        return List.of(
                Route.get("/api/v1/apps/{id}/logs", this::list),
                Route.get(LOG, this::tail),
                Route.get(LOG + "/part", this::part),
                Route.get(LOG + "/matches", this::matches),
                Route.get(LOG + "/download", call -> download(log(call))),
                Route.forUsers("POST", LOG + "/download", call -> new Reply.Value(DOWNLOADS + passes.issue(log(call)))),
                Route.open(DOWNLOADS + "{pass}", this::redeem));
    }

    /** Looks for a few seconds, at all of an application's nodes or at one, and for all its containers or for one. */
    private Reply list(HttpCall call) {
        ApplicationReport application = viewed(call);
        String caller = call.caller().name();
        Predicate<String> isWanted =
                container -> call.text("container").map(container::equals).orElse(true);
        Set<LogsInfo.Entry> logs =
                new TreeSet<>(Comparator.comparing(LogsInfo.Entry::container).thenComparing(LogsInfo.Entry::file));
        List<String> gaps = new ArrayList<>();
        BooleanSupplier isTimeUp = after(LISTING.toNanos());
        BooleanSupplier isEnough = () -> logs.size() >= MOST_FILES || isTimeUp.getAsBoolean();
        Runnable addAggregated = () -> {
            try {
                readers.call(caller, () -> {
                    sources.visitArchive(application, (container, file, size, content) -> {
                        if (isWanted.test(container.toString())) {
                            logs.add(new LogsInfo.Entry(container.toString(), file, size, ""));
                        }
                        return isEnough.getAsBoolean();
                    });
                    return true;
                });
            } catch (HttpError e) {
                gaps.add(String.valueOf(e.getMessage()));
            }
        };
        boolean isAggregated = application.logStatus() != LogStatus.DISABLED;
        if (isAggregated && application.state().isFinal()) {
            addAggregated.run();
        }
        for (NodeSpec node : nodes(call, application).toList()) {
            if (isEnough.getAsBoolean()) {
                break;
            }
            try {
                calls.ask(caller, node, client -> client.containers(application.id())).stream()
                        .filter(container -> isWanted.test(container.container()))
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
        // Where logs are rolled, those of a container that has ended leave its node while the application runs.
        if (isAggregated
                && !application.state().isFinal()
                && logs.isEmpty()
                && call.text("container").isPresent()) {
            addAggregated.run();
        }
        if (isEnough.getAsBoolean()) {
            gaps.add("There may be more logs than can be listed here. See: bobbin logs " + application.id());
        }
        return new Reply.Value(new LogsInfo(List.copyOf(logs), gaps));
    }

    private static BooleanSupplier after(long nanos) {
        long deadline = System.nanoTime() + nanos;
        return () -> System.nanoTime() - deadline > 0;
    }

    private ApplicationReport viewed(HttpCall call) {
        return services.access().require(Requesters.of(call), AccessControl.Right.VIEW, ApplicationApi.id(call));
    }

    private Stream<NodeSpec> nodes(HttpCall call, ApplicationReport application) {
        return services.applications().nodesUsed(Requesters.of(call), application.id()).stream()
                .filter(node ->
                        call.text("node").map(node.id().toString()::equals).orElse(true));
    }

    private LogSources.Log log(HttpCall call) {
        ApplicationReport application = viewed(call);
        ContainerId container = call.path("container", ContainerId::parse);
        if (!container.application().equals(application.id())) {
            throw HttpError.badRequest(container + " does not belong to " + application.id());
        }
        Optional<NodeSpec> node =
                call.text("node").flatMap(named -> nodes(call, application).findFirst());
        return new LogSources.Log(call.caller().name(), application, container, call.path("file"), node);
    }

    private static int bytes(HttpCall call) {
        return (int) Math.min(call.number("bytes", USUAL_PART, 1), LARGEST_PART);
    }

    private <T> T read(HttpCall call, ByteRange range, BooleanSupplier isTimeUp, LogSources.SliceReader<T> reader) {
        LogSources.Log log = log(call);
        return readers.call(log.caller(), () -> sources.read(log, range, isTimeUp, reader));
    }

    private Reply tail(HttpCall call) {
        int bytes = bytes(call);
        byte[] text = read(
                call,
                new ByteRange(-bytes, bytes),
                () -> false,
                slice -> slice.content().readNBytes(bytes));
        return new Reply.Text(out -> out.write(text));
    }

    private Reply part(HttpCall call) {
        int bytes = bytes(call);
        ByteRange range = new ByteRange(call.number("start", -bytes, Long.MIN_VALUE), bytes);
        return new Reply.Value(read(call, range, after(LONGEST_READING.toNanos()), LogSlice::text));
    }

    /** The archive is read through up to the start, so a search goes on for at least as long as that took. */
    private Reply matches(HttpCall call) {
        String text = call.text("text").orElse("");
        if (text.isEmpty() || text.getBytes(UTF_8).length > LogSlice.LONGEST_SOUGHT) {
            throw HttpError.badRequest("text must have from 1 to " + LogSlice.LONGEST_SOUGHT + " bytes");
        }
        long calledAt = System.nanoTime();
        ByteRange range = new ByteRange(call.number("start", 0, 0), Long.MAX_VALUE);
        return new Reply.Value(read(call, range, after(LONGEST_READING.toNanos()), slice -> {
            long taken = System.nanoTime() - calledAt;
            long left = LONGEST_READING.toNanos() - taken;
            return slice.find(text, after(Math.min(left, Math.max(SEARCH.toNanos(), taken))));
        }));
    }

    private Reply redeem(HttpCall call) {
        return download(passes.redeem(call.path("pass"))
                .orElseThrow(() ->
                        HttpError.forbidden("This address has been used, or has expired. Download the log again.")));
    }

    /** The log is looked up once before, while a refusal can still have its status. */
    private Reply download(LogSources.Log log) {
        downloads.call(log.caller(), () -> sources.read(log, new ByteRange(0, 0), LogSlice::size));
        String name = URLEncoder.encode(log.container() + "-" + log.file(), UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A");
        HttpFields headers = HttpFields.build()
                .put(HttpHeader.CONTENT_TYPE, "application/octet-stream")
                .put("Content-Disposition", "attachment; filename*=UTF-8''" + name + ".txt")
                .put("X-Content-Type-Options", "nosniff")
                .put(HttpHeader.CACHE_CONTROL, "no-store");
        return new Reply.Raw(
                HttpStatus.OK_200,
                headers,
                out -> downloads.call(
                        log.caller(),
                        () -> sources.read(log, ByteRange.ALL, slice -> {
                            slice.copyTo(out);
                            return true;
                        })));
    }
}
