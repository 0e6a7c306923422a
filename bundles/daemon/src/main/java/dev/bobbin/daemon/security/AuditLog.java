package dev.bobbin.daemon.security;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The file {@code audit.log} in a state directory: a line of JSON for each change that was made or refused. Thread-safe. */
public final class AuditLog {
    private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final long FULL_BYTES = 64 << 20;
    private static final int KEPT_FILES = 16;
    private static final int LONGEST_FIELD = 2000;

    /** A daemon has several instances for one file. */
    private static final Object WRITING = new Object();

    private final Path file;

    /**
     * Something that someone asks for.
     *
     * @param address where the call came from; empty for the daemon's own doing
     */
    public record Event(String user, String address, String operation, String target) {}

    /** The operation itself. */
    @FunctionalInterface
    public interface Work<T, E extends Exception> {
        T run() throws E;
    }

    public AuditLog(Path stateDirectory) {
        file = stateDirectory.resolve("audit.log");
    }

    /** Notes the outcome of some work, which has been refused if it throws. */
    public <T, E extends Exception> T record(Event event, Work<T, E> work) throws E {
        try {
            T result = work.run();
            note(event, true, "");
            return result;
        } catch (Exception refusal) {
            note(event, false, String.valueOf(refusal.getMessage()));
            throw refusal;
        }
    }

    /** If the file cannot be written, the line goes to the daemon's log. */
    public void note(Event event, boolean isDone, String detail) {
        String line = MAPPER.createObjectNode()
                .put("time", Instant.now().toString())
                .put("user", cut(event.user()))
                .put("address", event.address())
                .put("operation", cut(event.operation()))
                .put("target", cut(event.target()))
                .put("outcome", isDone ? "done" : "refused")
                .put("detail", cut(detail))
                .toString();
        try {
            append(ByteBuffer.wrap((line + "\n").getBytes(StandardCharsets.UTF_8)));
        } catch (IOException e) {
            LOG.error("Could not add to {} ({}): {}", file, e, line);
        }
    }

    private static String cut(String text) {
        return text.length() > LONGEST_FIELD ? text.substring(0, LONGEST_FIELD) + "…" : text;
    }

    private void append(ByteBuffer line) throws IOException {
        synchronized (WRITING) {
            long size;
            try (SeekableByteChannel out = Files.newByteChannel(
                    file,
                    Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
                out.write(line);
                size = out.size();
            }
            if (size >= FULL_BYTES) {
                rotate();
            }
        }
    }

    /** A logging library would hold the file open and count its own bytes, but both daemons of a host may write to it. */
    private void rotate() throws IOException {
        for (int age = KEPT_FILES - 1; age > 0; age--) {
            Path younger = age == 1 ? file : Path.of(file + "." + (age - 1));
            if (Files.exists(younger)) {
                Files.move(younger, Path.of(file + "." + age), StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }
}
