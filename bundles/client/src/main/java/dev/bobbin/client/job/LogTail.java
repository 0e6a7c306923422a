package dev.bobbin.client.job;

import dev.bobbin.client.Transport;
import dev.bobbin.client.yarn.ApplicationMaster.Grant;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Follows a growing log through Hadoop's REST route, which every NodeManager has. That route has no offset: it gives the last
 * so many bytes, after a header with the length. So we ask for a little, and for more if that does not reach back far enough.
 */
final class LogTail {
    private static final int TIMEOUT_MILLIS = 10_000;
    private static final int FIRST_WINDOW = 1024;
    private static final int MAX_HEADER = 4096;
    private static final int BUFFER = 64 * 1024;
    private static final String HEADER_END = "\nLogContents:\n";
    private static final Pattern LENGTH = Pattern.compile("\nLogLength:(\\d{1,18})\n");

    private final Transport transport;
    private final String node;
    private final String path;
    private long position;

    LogTail(Transport transport, Grant container, String file) {
        this.transport = transport;
        node = container.httpAddress();
        path = "/ws/v1/node/containers/" + container.id() + "/logs/" + file;
    }

    /** How many bytes have been copied. */
    long position() {
        return position;
    }

    /** Copies what has been written since the last call. After a failure the next call goes on from the same byte. */
    void copyNewBytes(OutputStream out) throws IOException {
        long window = FIRST_WINDOW;
        while (true) {
            try (InputStream body = open(window)) {
                long length = readHeader(body);
                long missing = length - position;
                if (missing <= 0) {
                    return;
                }
                if (missing <= window) {
                    body.skipNBytes(Math.min(window, length) - missing);
                    copy(body, length, out);
                    return;
                }
                // Twice, since the log goes on growing.
                window = 2 * missing;
            }
        }
    }

    private InputStream open(long window) throws IOException {
        HttpURLConnection connection = transport.connection(node, path + "?size=-" + window);
        connection.setConnectTimeout(TIMEOUT_MILLIS);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        connection.setRequestProperty("Accept", "text/plain");
        int status = connection.getResponseCode();
        if (status != HttpURLConnection.HTTP_OK) {
            connection.disconnect();
            throw new IOException("HTTP status " + status);
        }
        return new BufferedInputStream(connection.getInputStream());
    }

    /** Returns the log's length. */
    private static long readHeader(InputStream body) throws IOException {
        StringBuilder header = new StringBuilder();
        for (int next = body.read(); next >= 0 && header.length() < MAX_HEADER; next = body.read()) {
            header.append((char) next);
            if (next == '\n' && header.indexOf(HEADER_END) >= 0) {
                Matcher length = LENGTH.matcher(header);
                if (length.find()) {
                    return Long.parseLong(length.group(1));
                }
            }
        }
        throw new IOException("the answer is not a log");
    }

    private void copy(InputStream body, long end, OutputStream out) throws IOException {
        byte[] buffer = new byte[(int) Math.min(BUFFER, end - position)];
        while (position < end) {
            int count = body.read(buffer, 0, (int) Math.min(buffer.length, end - position));
            if (count < 0) {
                throw new EOFException("the answer was cut short");
            }
            out.write(buffer, 0, count);
            position += count;
        }
    }
}
