package dev.bobbin.client.job;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Cuts one stream of bytes into whole lines, each with a prefix. Without a prefix no byte is added. */
final class LineSplitter extends OutputStream {
    /** A longer line is passed on in pieces. */
    static final int MAX_LINE_BYTES = 1 << 20;

    private final byte[] prefix;
    private final Consumer<byte[]> sink;
    private final ByteArrayOutputStream unfinished = new ByteArrayOutputStream();

    LineSplitter(String prefix, Consumer<byte[]> sink) {
        this.prefix = prefix.getBytes(StandardCharsets.UTF_8);
        this.sink = sink;
    }

    @Override
    public void write(int one) {
        write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        ByteArrayOutputStream ready = new ByteArrayOutputStream();
        int start = offset;
        for (int at = offset; at < offset + length; at++) {
            if (bytes[at] == '\n') {
                unfinished.write(bytes, start, at + 1 - start);
                moveLineTo(ready);
                start = at + 1;
            }
        }
        unfinished.write(bytes, start, offset + length - start);
        if (ready.size() > 0) {
            sink.accept(ready.toByteArray());
        }
        if (unfinished.size() > MAX_LINE_BYTES) {
            flush();
        }
    }

    /** Passes on a line that has no end. With a prefix it gets one, so that the next prefix starts a line. */
    @Override
    public void flush() {
        if (unfinished.size() == 0) {
            return;
        }
        if (prefix.length > 0) {
            unfinished.write('\n');
        }
        ByteArrayOutputStream ready = new ByteArrayOutputStream();
        moveLineTo(ready);
        sink.accept(ready.toByteArray());
    }

    private void moveLineTo(ByteArrayOutputStream ready) {
        ready.writeBytes(prefix);
        ready.writeBytes(unfinished.toByteArray());
        unfinished.reset();
    }
}
