package dev.bobbin.hadoop.site;

import dev.bobbin.hadoop.site.bridge.FileAccess;
import java.io.IOException;
import org.apache.hadoop.fs.FSInputStream;

/** Reads a file of a {@link SiteFileSystem}. */
final class SiteInputStream extends FSInputStream {
    private final FileAccess.Content content;
    private long position;

    SiteInputStream(FileAccess.Content content) {
        this.content = content;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = content.read(position, buffer, offset, length);
        position += Math.max(count, 0);
        return count;
    }

    @Override
    public void seek(long next) {
        position = next;
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public boolean seekToNewSource(long next) {
        return false;
    }

    @Override
    public void close() throws IOException {
        content.close();
    }
}
