package dev.bobbin.api.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A vendor's program or an operator's script, run without a shell, for a limited time and amount of output. */
public final class Tool {
    private static final int MOST_MEBIBYTES = 16;
    private static final long POLL_MILLIS = 5;

    private final Path program;
    private final Duration timeout;

    /** A program without a folder is looked for on the {@code PATH}. */
    public Tool(Path program, Duration timeout) {
        this.program = program;
        this.timeout = timeout;
    }

    /**
     * Runs it with no input, and gives its standard output, without byte order marks. If it overruns, prints more than 16 MiB,
     * or this thread is interrupted, it is killed with its descendants.
     *
     * @throws Failure unless it exits with 0
     */
    public String run(String... arguments) throws IOException {
        List<String> command = Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                .toList();
        String name = String.join(" ", command);
        Process process;
        try {
            process = new ProcessBuilder(command).start();
        } catch (IOException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new Failure(name + " could not be started (" + cause.getMessage() + ")", null, "", "");
        }
        try {
            process.getOutputStream().close();
            return outputOf(process, name);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(name + " was interrupted");
        } finally {
            List<ProcessHandle> descendants =
                    process.isAlive() ? process.descendants().toList() : List.of();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }

    /** Polls, because a read could not be interrupted, and would wait for any daemon that inherited the pipe. */
    private String outputOf(Process process, String name) throws IOException, InterruptedException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        long start = System.nanoTime();
        boolean hasEnded = false;
        int moved = 0;
        while (!hasEnded) {
            hasEnded = process.waitFor(moved > 0 ? 0 : POLL_MILLIS, TimeUnit.MILLISECONDS);
            moved = move(process.getInputStream(), output) + move(process.getErrorStream(), errors);
            if (output.size() + errors.size() > MOST_MEBIBYTES << 20) {
                throw failure(name + " printed more than " + MOST_MEBIBYTES + " MiB", null, output, errors);
            }
            if (!hasEnded && Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) > 0) {
                Failure late =
                        failure(name + " did not end within " + timeout.toMillis() + " ms", null, output, errors);
                late.initCause(new TimeoutException());
                throw late;
            }
        }
        if (process.exitValue() != 0) {
            throw failure(name + " failed with exit code " + process.exitValue(), process.exitValue(), output, errors);
        }
        return output.toString(UTF_8).replace("\uFEFF", "");
    }

    private static int move(InputStream from, ByteArrayOutputStream to) throws IOException {
        byte[] ready = from.readNBytes(from.available());
        to.writeBytes(ready);
        return ready.length;
    }

    private static Failure failure(
            String what, @Nullable Integer exitCode, ByteArrayOutputStream output, ByteArrayOutputStream errors) {
        return new Failure(what, exitCode, output.toString(UTF_8), errors.toString(UTF_8));
    }

    /**
     * A run that went wrong. The message has the command, the exit code and how both output streams end. If it overran, the
     * cause is a {@link TimeoutException}.
     */
    public static final class Failure extends IOException {
        private static final long serialVersionUID = 1;
        private static final int MOST_QUOTED = 2000;

        private final @Nullable Integer exitCode;
        private final String output;

        private Failure(String what, @Nullable Integer exitCode, String output, String errors) {
            super(what + quote(output, errors));
            this.exitCode = exitCode;
            this.output = output;
        }

        /** Empty if it did not start, or was killed. */
        public OptionalInt exitCode() {
            return exitCode == null ? OptionalInt.empty() : OptionalInt.of(exitCode);
        }

        /** All of its standard output. Some tools describe the healthy devices and then fail for another. */
        public String output() {
            return output;
        }

        private static String quote(String output, String errors) {
            String both = (endOf(output.strip()) + "\n" + endOf(errors.strip())).strip();
            return both.isEmpty() ? "" : ": " + both;
        }

        private static String endOf(String text) {
            return text.length() <= MOST_QUOTED ? text : "..." + text.substring(text.length() - MOST_QUOTED);
        }
    }
}
