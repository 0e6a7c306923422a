package dev.bobbin.web.rm.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.resourcemanager.client.AccessChecks;
import dev.bobbin.resourcemanager.port.HadoopFormats;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.CallerLimit;
import dev.bobbin.web.rm.access.Requesters;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpStatus;

/** Shows a container's aggregated logs as its node showed them, for the links that the node refers here. */
final class AggregatedLogPages {
    private static final int TAIL_BYTES = 4096;
    private static final int MOST_FILES = 256;

    /** Up to this much is kept from the search that finds it. More takes a second search, while the caller reads. */
    private static final int MOST_KEPT = 1 << 20;

    /** It becomes the name of a folder. */
    private static final Pattern OWNER = Pattern.compile("(?!\\.\\.?$)[^/:\\p{Cc}]+");

    private final AccessChecks access;
    private final HadoopFormats hadoop;
    private final CallerLimit readers = new CallerLimit(8, "readings of aggregated logs");

    private record Source(String caller, ContainerId container, String owner) {}

    AggregatedLogPages(AccessChecks access, HadoopFormats hadoop) {
        this.access = access;
        this.hadoop = hadoop;
    }

    List<Route> routes() {
        return List.of(
                Route.get("/logs/{container}/{user}", this::overview),
                Route.get("/logs/{container}/{user}/{file}", this::page));
    }

    private Reply overview(HttpCall call) {
        Source source = source(call);
        Set<String> names = new HashSet<>();
        ByteArrayOutputStream page = new ByteArrayOutputStream();
        page.writeBytes(("The aggregated logs of " + source.container() + ", each from its last " + TAIL_BYTES
                        + " bytes. Add /FILE to this address for a whole file.\n")
                .getBytes(UTF_8));
        search(source, (container, name, size, content) -> {
            if (names.add(name)) {
                page.writeBytes(("\n==> " + name + " (" + size + " bytes) <==\n").getBytes(UTF_8));
                copy(new ByteRange(-TAIL_BYTES, TAIL_BYTES), size, content, page);
            }
            return names.size() == MOST_FILES;
        });
        if (names.isEmpty()) {
            throw missing("No log", source);
        }
        return new Reply.Text(page::writeTo);
    }

    private Reply page(HttpCall call) {
        Source source = source(call);
        String file = call.path("file");
        long start = call.number("start", 0, Long.MIN_VALUE);
        long end = call.number("end", Long.MAX_VALUE, Long.MIN_VALUE);
        List<Reply.Source> found = new ArrayList<>();
        searchFile(source, file, (container, name, size, content) -> {
            ByteRange range = ByteRange.between(start, end, size);
            if (range.most() > MOST_KEPT) {
                return found.add(out -> stream(source, file, range, out));
            }
            ByteArrayOutputStream kept = new ByteArrayOutputStream();
            copy(range, size, content, kept);
            return found.add(kept::writeTo);
        });
        return new Reply.Text(found.stream().findFirst().orElseThrow(() -> missing("No log " + file, source)));
    }

    private void stream(Source source, String file, ByteRange range, OutputStream out) {
        searchFile(source, file, (container, name, size, content) -> {
            copy(range, size, content, out);
            return true;
        });
    }

    private static void copy(ByteRange range, long size, InputStream content, OutputStream out) throws IOException {
        content.skipNBytes(range.from(size));
        new LogSlice(size, range.from(size), range.to(size), content).copyTo(out);
    }

    private Source source(HttpCall call) {
        ContainerId container = call.path("container", ContainerId::parse);
        if (!OWNER.matcher(call.path("user")).matches()) {
            throw HttpError.badRequest("'" + call.path("user") + "' is not the name of a user");
        }
        return new Source(
                call.caller().name(),
                container,
                access.requireLogsOf(Requesters.of(call), container.application(), call.path("user")));
    }

    private void searchFile(Source source, String file, HadoopFormats.LogVisitor visitor) {
        search(
                source,
                (container, name, size, content) -> name.equals(file) && visitor.visit(container, name, size, content));
    }

    private void search(Source source, HadoopFormats.LogVisitor visitor) {
        readers.call(source.caller(), () -> {
            try {
                hadoop.readAggregatedLogs(
                        source.container().application(),
                        source.owner(),
                        (container, name, size, content) ->
                                container.equals(source.container()) && visitor.visit(container, name, size, content));
                return true;
            } catch (IOException e) {
                throw new HttpError(HttpStatus.BAD_GATEWAY_502, String.valueOf(e.getMessage()));
            }
        });
    }

    private static HttpError missing(String what, Source source) {
        return HttpError.notFound(what + " of " + source.container()
                + " has been aggregated: the upload is still under way or has failed, or the logs have expired.");
    }
}
