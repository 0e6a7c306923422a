package dev.bobbin.web.rm.api;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.LogStatus;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.resourcemanager.port.HadoopFormats;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.rm.NodeQueries;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.http.HttpStatus;

/** Reads a log wherever it is by now: on its node, or among the aggregated ones. Failures are {@link HttpError}s. Thread-safe. */
record LogSources(HadoopFormats hadoop, NodeQueries calls) {
    private static final long SKIPPED_AT_ONCE = 8 << 20;

    /**
     * A log of an application that the caller may view.
     *
     * @param caller whose limits the reading counts against, whoever redeems a pass for it
     * @param node where it was written, if the caller has said so
     */
    record Log(
            String caller,
            ApplicationReport application,
            ContainerId container,
            String file,
            Optional<NodeSpec> node) {}

    /** The slice is valid only during the call. */
    interface SliceReader<T> {
        T read(LogSlice slice) throws IOException;
    }

    <T> T read(Log log, ByteRange range, SliceReader<T> reader) {
        return read(log, range, () -> false, reader);
    }

    /** The archive is read through up to the range. That is given up when the time is up. */
    <T> T read(Log log, ByteRange range, BooleanSupplier isTimeUp, SliceReader<T> reader) {
        Optional<HttpError> unanswered = Optional.empty();
        Optional<Long> size = Optional.empty();
        try {
            size = log.node()
                    .flatMap(node -> calls.ask(log.caller(), node, client -> client.size(log.container(), log.file())));
        } catch (HttpError e) {
            unanswered = Optional.of(e);
        }
        if (size.isPresent()) {
            return fromNode(log, size.get(), range, reader);
        }
        HttpError missing = unanswered.orElseGet(() -> HttpError.notFound("No log " + log.file() + " of "
                + log.container() + " is there. The container may not have started, or its logs have been deleted."));
        if (log.node().isPresent()
                && !log.application().state().isFinal()
                && log.application().logStatus() == LogStatus.DISABLED) {
            throw missing;
        }
        return fromArchive(log, range, isTimeUp, reader).orElseThrow(() -> missing);
    }

    private <T> T fromNode(Log log, long size, ByteRange range, SliceReader<T> reader) {
        return calls.ask(log.caller(), log.node().orElseThrow(), client -> {
            try (InputStream content = client.read(log.container(), log.file(), range.from(size), range.to(size))) {
                return reader.read(new LogSlice(size, range.from(size), range.to(size), content));
            }
        });
    }

    private <T> Optional<T> fromArchive(Log log, ByteRange range, BooleanSupplier isTimeUp, SliceReader<T> reader) {
        List<T> found = new ArrayList<>();
        visitArchive(log.application(), (container, file, size, content) -> {
            if (container.equals(log.container()) && file.equals(log.file())) {
                for (long left = range.from(size); left > 0; left -= SKIPPED_AT_ONCE) {
                    requireTime(log, isTimeUp);
                    content.skipNBytes(Math.min(left, SKIPPED_AT_ONCE));
                }
                return found.add(reader.read(new LogSlice(size, range.from(size), range.to(size), content)));
            }
            requireTime(log, isTimeUp);
            return false;
        });
        return found.stream().findFirst();
    }

    private static void requireTime(Log log, BooleanSupplier isTimeUp) {
        if (isTimeUp.getAsBoolean()) {
            throw new HttpError(
                    HttpStatus.GATEWAY_TIMEOUT_504,
                    "It takes too long to reach that place in the aggregated logs. Download the log, or see: bobbin logs "
                            + log.application().id() + " --container " + log.container());
        }
    }

    void visitArchive(ApplicationReport application, HadoopFormats.LogVisitor visitor) {
        try {
            hadoop.readAggregatedLogs(application.id(), application.user(), visitor);
        } catch (IOException e) {
            throw new HttpError(HttpStatus.BAD_GATEWAY_502, String.valueOf(e.getMessage()));
        }
    }
}
