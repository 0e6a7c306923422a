package dev.bobbin.hadoop.site.bridge;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open file system of the site's Hadoop. Each method means what it does in Hadoop's {@code FileSystem}. */
public interface FileAccess extends Closeable {
    /** A file or a directory. */
    record Entry(
            URI path,
            boolean isDirectory,
            long length,
            long modifiedAt,
            short permission,
            String owner,
            String group) {}

    /** An open file. */
    interface Content extends Closeable {
        /** Returns how many bytes it has read, or -1 at the end. */
        int read(long position, byte[] buffer, int offset, int length) throws IOException;
    }

    URI uri();

    URI homeDirectory() throws IOException;

    Entry status(URI path) throws IOException;

    List<Entry> list(URI directory) throws IOException;

    Content open(URI file) throws IOException;

    OutputStream create(URI file, short permission, boolean overwrites) throws IOException;

    OutputStream append(URI file) throws IOException;

    boolean rename(URI from, URI to) throws IOException;

    boolean delete(URI path, boolean isRecursive) throws IOException;

    boolean makeDirectories(URI path, short permission) throws IOException;

    void setPermission(URI path, short permission) throws IOException;

    void setOwner(URI path, @Nullable String owner, @Nullable String group) throws IOException;

    /** New delegation tokens, in their form for URLs. */
    List<String> delegationTokens(String renewer) throws IOException;
}
