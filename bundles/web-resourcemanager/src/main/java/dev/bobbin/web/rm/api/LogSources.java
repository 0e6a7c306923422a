package dev.bobbin.web.rm.api;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.resourcemanager.port.HadoopFormats;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.rm.NodeQueries;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.jetty.http.HttpStatus;

/** Reads a log wherever it is by now: on its node, or among the aggregated ones. Failures are {@link HttpError}s. Thread-safe. */
record LogSources(HadoopFormats hadoop, NodeQueries calls) {
    /**
     * A log of an application that the caller may view.
     *
     * @param node where it was written, if the caller has said so
     */
    record Log(ApplicationReport application, ContainerId container, String file, Optional<NodeSpec> node) {}

    /** The slice is valid only during the call. */
    interface SliceReader<T> {
        T read(LogSlice slice) throws IOException;
    }

    <T> T read(Log log, ByteRange range, SliceReader<T> reader) {
        Optional<HttpError> unanswered = Optional.empty();
        Optional<Long> size = Optional.empty();
        try {
            size = log.node().flatMap(node -> calls.ask(node, client -> client.size(log.container(), log.file())));
        } catch (HttpError e) {
            unanswered = Optional.of(e);
        }
        if (size.isPresent()) {
            return fromNode(log, size.get(), range, reader);
        }
        HttpError missing = unanswered.orElseGet(() -> HttpError.notFound("No log " + log.file() + " of "
                + log.container() + " is there. The container may not have started, or its logs have been deleted."));
        return fromArchive(log, range, reader).orElseThrow(() -> missing);
    }

    private <T> T fromNode(Log log, long size, ByteRange range, SliceReader<T> reader) {
        return calls.ask(log.node().orElseThrow(), client -> {
            try (InputStream content = client.read(log.container(), log.file(), range.from(size), range.to(size))) {
                return reader.read(new LogSlice(size, range.from(size), range.to(size), content));
            }
        });
    }

    private <T> Optional<T> fromArchive(Log log, ByteRange range, SliceReader<T> reader) {
        List<T> found = new ArrayList<>();
        visitArchive(log.application(), (container, file, size, content) -> {
            if (container.equals(log.container()) && file.equals(log.file())) {
                content.skipNBytes(range.from(size));
                found.add(reader.read(new LogSlice(size, range.from(size), range.to(size), content)));
            }
            return !found.isEmpty();
        });
        return found.stream().findFirst();
    }

    void visitArchive(ApplicationReport application, HadoopFormats.LogVisitor visitor) {
        try {
            hadoop.readAggregatedLogs(application.id(), application.user(), visitor);
        } catch (IOException e) {
            throw new HttpError(HttpStatus.BAD_GATEWAY_502, String.valueOf(e.getMessage()));
        }
    }
}
