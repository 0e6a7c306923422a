package dev.bobbin.hadoop.site.inside;

import dev.bobbin.hadoop.site.bridge.FileAccess;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/**
 * One of the site's file systems, as the user that it was opened for.
 *
 * @param ownsUser whether that user was made for it alone, so that others which it has opened are to be closed with it
 */
record LinkedFileSystem(FileSystem files, CallScope scope, boolean ownsUser) implements FileAccess {
    private static final int BUFFER_BYTES = 64 << 10;

    @Override
    public URI uri() {
        return files.getUri();
    }

    @Override
    public URI homeDirectory() throws IOException {
        return scope.call(files::getHomeDirectory).toUri();
    }

    @Override
    public Entry status(URI path) throws IOException {
        return scope.call(() -> entry(files.getFileStatus(new Path(path))));
    }

    @Override
    public List<Entry> list(URI directory) throws IOException {
        return scope.call(() -> Stream.of(files.listStatus(new Path(directory)))
                .map(LinkedFileSystem::entry)
                .toList());
    }

    private static Entry entry(FileStatus status) {
        return new Entry(
                status.getPath().toUri(),
                status.isDirectory(),
                status.getLen(),
                status.getModificationTime(),
                status.getPermission().toShort(),
                status.getOwner(),
                status.getGroup());
    }

    @Override
    public Content open(URI file) throws IOException {
        FSDataInputStream in = scope.call(() -> files.open(new Path(file)));
        return new Content() {
            @Override
            public int read(long position, byte[] buffer, int offset, int length) throws IOException {
                return scope.call(() -> {
                    // A positioned read would cost an object store a request each time.
                    if (in.getPos() != position) {
                        in.seek(position);
                    }
                    return in.read(buffer, offset, length);
                });
            }

            @Override
            public void close() throws IOException {
                scope.run(in::close);
            }
        };
    }

    @Override
    public OutputStream create(URI file, short permission, boolean overwrites) throws IOException {
        Path path = new Path(file);
        return inScope(scope.call(() -> files.create(
                path,
                new FsPermission(permission),
                overwrites,
                BUFFER_BYTES,
                files.getDefaultReplication(path),
                files.getDefaultBlockSize(path),
                null)));
    }

    @Override
    public OutputStream append(URI file) throws IOException {
        return inScope(scope.call(() -> files.append(new Path(file))));
    }

    private OutputStream inScope(OutputStream out) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                scope.run(() -> out.write(value));
            }

            @Override
            public void write(byte[] buffer, int offset, int length) throws IOException {
                scope.run(() -> out.write(buffer, offset, length));
            }

            @Override
            public void flush() throws IOException {
                scope.run(out::flush);
            }

            @Override
            public void close() throws IOException {
                scope.run(out::close);
            }
        };
    }

    @Override
    public boolean rename(URI from, URI to) throws IOException {
        return scope.call(() -> files.rename(new Path(from), new Path(to)));
    }

    @Override
    public boolean delete(URI path, boolean isRecursive) throws IOException {
        return scope.call(() -> files.delete(new Path(path), isRecursive));
    }

    @Override
    public boolean makeDirectories(URI path, short permission) throws IOException {
        return scope.call(() -> files.mkdirs(new Path(path), new FsPermission(permission)));
    }

    @Override
    public void setPermission(URI path, short permission) throws IOException {
        scope.run(() -> files.setPermission(new Path(path), new FsPermission(permission)));
    }

    @Override
    public void setOwner(URI path, @Nullable String owner, @Nullable String group) throws IOException {
        scope.run(() -> files.setOwner(new Path(path), owner, group));
    }

    @Override
    public List<String> delegationTokens(String renewer) throws IOException {
        return scope.call(() -> {
            List<String> tokens = new ArrayList<>();
            for (Token<?> token : files.addDelegationTokens(renewer, new Credentials())) {
                tokens.add(token.encodeToUrlString());
            }
            return tokens;
        });
    }

    @Override
    public void close() throws IOException {
        scope.run(ownsUser ? () -> FileSystem.closeAllForUGI(scope.user()) : files::close);
    }
}
