package dev.bobbin.client.logs;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.client.yarn.LogReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Prints logs byte for byte, each under a heading unless the user asked for exactly one. Empty ones are left out. */
public final class LogPrinter implements LogReader {
    private static final int BUFFER = 64 * 1024;

    private final OutputStream out;
    private final boolean hasHeadings;
    private boolean isFirst = true;

    public LogPrinter(OutputStream out, boolean hasHeadings) {
        this.out = out;
        this.hasHeadings = hasHeadings;
    }

    @Override
    public void read(ContainerId container, String file, long size, InputStream content) throws IOException {
        byte[] chunk = content.readNBytes(BUFFER);
        if (chunk.length == 0) {
            return;
        }
        if (hasHeadings) {
            write(((isFirst ? "" : "\n") + "==> " + container + "/" + file + " <==\n")
                    .getBytes(StandardCharsets.UTF_8));
        }
        isFirst = false;
        boolean endsALine = true;
        for (; chunk.length > 0; chunk = content.readNBytes(BUFFER)) {
            write(chunk);
            endsALine = chunk[chunk.length - 1] == '\n';
        }
        if (hasHeadings && !endsALine) {
            write(new byte[] {'\n'});
        }
    }

    /** Unchecked, so that it is not taken for a failure of the place that the log comes from. */
    private void write(byte[] bytes) {
        try {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(new IOException("Cannot write to stdout: " + e.getMessage() + ".", e));
        }
    }
}
