package dev.bobbin.web.rm.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.resourcemanager.client.AccessChecks;
import dev.bobbin.resourcemanager.port.HadoopFormats;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.access.Requesters;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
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
    private final Semaphore readers = new Semaphore(8);

    private record Source(ContainerId container, String owner) {}

    /** A negative position counts from the end. */
    private record Range(long start, long end) {
        long from(long size) {
            return start < 0 ? Math.max(0, size + start) : Math.min(start, size);
        }

        long length(long size) {
            return Math.max(0, new Range(end, end).from(size) - from(size));
        }

        void copy(long size, InputStream content, OutputStream out) throws IOException {
            content.skipNBytes(from(size));
            for (long left = length(size); left > 0; left -= 1 << 16) {
                out.write(content.readNBytes((int) Math.min(left, 1 << 16)));
            }
        }
    }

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
                new Range(-TAIL_BYTES, size).copy(size, content, page);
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
        Range range =
                new Range(call.number("start", 0, Long.MIN_VALUE), call.number("end", Long.MAX_VALUE, Long.MIN_VALUE));
        List<Reply.Source> found = new ArrayList<>();
        searchFile(source, file, (container, name, size, content) -> {
            if (range.length(size) > MOST_KEPT) {
                return found.add(out -> stream(source, file, range, out));
            }
            ByteArrayOutputStream kept = new ByteArrayOutputStream();
            range.copy(size, content, kept);
            return found.add(kept::writeTo);
        });
        return new Reply.Text(found.stream().findFirst().orElseThrow(() -> missing("No log " + file, source)));
    }

    private void stream(Source source, String file, Range range, OutputStream out) {
        searchFile(source, file, (container, name, size, content) -> {
            range.copy(size, content, out);
            return true;
        });
    }

    private Source source(HttpCall call) {
        ContainerId container = call.path("container", ContainerId::parse);
        if (!OWNER.matcher(call.path("user")).matches()) {
            throw HttpError.badRequest("'" + call.path("user") + "' is not the name of a user");
        }
        return new Source(
                container, access.requireLogsOf(Requesters.of(call), container.application(), call.path("user")));
    }

    private void searchFile(Source source, String file, HadoopFormats.LogVisitor visitor) {
        search(
                source,
                (container, name, size, content) -> name.equals(file) && visitor.visit(container, name, size, content));
    }

    private void search(Source source, HadoopFormats.LogVisitor visitor) {
        if (!readers.tryAcquire()) {
            throw new HttpError(
                    HttpStatus.TOO_MANY_REQUESTS_429, "Too many logs are being read. Try again in a moment.");
        }
        try {
            hadoop.readAggregatedLogs(
                    source.container().application(),
                    source.owner(),
                    (container, name, size, content) ->
                            container.equals(source.container()) && visitor.visit(container, name, size, content));
        } catch (IOException e) {
            throw new HttpError(HttpStatus.BAD_GATEWAY_502, String.valueOf(e.getMessage()));
        } finally {
            readers.release();
        }
    }

    private static HttpError missing(String what, Source source) {
        return HttpError.notFound(what + " of " + source.container()
                + " has been aggregated: the upload is still under way or has failed, or the logs have expired.");
    }
}
