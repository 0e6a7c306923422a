package dev.bobbin.hadoop.site;

import dev.bobbin.hadoop.site.bridge.FileAccess;
import dev.bobbin.hadoop.site.bridge.HadoopLibrary.Actor;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BufferedFSInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/** Stands in our Hadoop for any file system of the site's, as the user who opens it. */
public final class SiteFileSystem extends FileSystem {
    private static final int BUFFER_BYTES = 64 << 10;

    private @Nullable FileAccess access;
    private Path home = new Path("/");
    private Path workingDirectory = home;

    /** Only the first call counts: a {@link SiteFileContext} makes another. */
    @Override
    public synchronized void initialize(URI uri, Configuration hadoop) throws IOException {
        if (access != null) {
            return;
        }
        Optional<String> fault = SiteSchemes.fault(hadoop, uri);
        if (fault.isPresent()) {
            throw new UnsupportedFileSystemException(fault.get());
        }
        super.initialize(uri, hadoop);
        setConf(hadoop);
        access = SiteHadoop.of(hadoop).orElseThrow().library(hadoop).open(uri, SiteHadoop.settings(hadoop), actor());
        home = new Path(access.homeDirectory());
        workingDirectory = home;
    }

    private static Actor actor() throws IOException {
        UserGroupInformation user = UserGroupInformation.getCurrentUser();
        if (user.equals(UserGroupInformation.getLoginUser())) {
            return new Actor.Self();
        }
        if (user.getRealUser() != null) {
            return new Actor.Proxied(user.getUserName());
        }
        DataOutputBuffer file = new DataOutputBuffer();
        user.getCredentials().writeTokenStorageToStream(file);
        return new Actor.Bearer(user.getUserName(), ByteBuffer.wrap(file.getData(), 0, file.getLength()));
    }

    private FileAccess access() {
        return Objects.requireNonNull(access, "Hadoop initialises a file system before its use");
    }

    private URI absolute(Path path) {
        return fixRelativePart(path).toUri();
    }

    @Override
    public URI getUri() {
        return access().uri();
    }

    @Override
    public String getScheme() {
        return getUri().getScheme();
    }

    /** Only the site's file system knows its default port, and it checks each path itself. */
    @Override
    protected void checkPath(Path path) {}

    @Override
    public Path getHomeDirectory() {
        return home;
    }

    @Override
    public Path getWorkingDirectory() {
        return workingDirectory;
    }

    @Override
    public void setWorkingDirectory(Path directory) {
        workingDirectory = fixRelativePart(directory);
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return status(access().status(absolute(path)));
    }

    @Override
    public FileStatus[] listStatus(Path directory) throws IOException {
        return access().list(absolute(directory)).stream()
                .map(SiteFileSystem::status)
                .toArray(FileStatus[]::new);
    }

    private static FileStatus status(FileAccess.Entry entry) {
        return new FileStatus(
                entry.length(),
                entry.isDirectory(),
                1,
                0,
                entry.modifiedAt(),
                0,
                new FsPermission(entry.permission()),
                entry.owner(),
                entry.group(),
                new Path(entry.path()));
    }

    @Override
    public FSDataInputStream open(Path file, int bufferSize) throws IOException {
        return new FSDataInputStream(
                new BufferedFSInputStream(new SiteInputStream(access().open(absolute(file))), BUFFER_BYTES));
    }

    /** The site's file system chooses the sizes and the replication. */
    @Override
    public FSDataOutputStream create(
            Path file,
            FsPermission permission,
            boolean overwrites,
            int bufferSize,
            short replication,
            long blockSize,
            Progressable progress)
            throws IOException {
        return buffered(access().create(absolute(file), permission.toShort(), overwrites), 0);
    }

    @Override
    public FSDataOutputStream append(Path file, int bufferSize, Progressable progress) throws IOException {
        long length = getFileStatus(file).getLen();
        return buffered(access().append(absolute(file)), length);
    }

    private static FSDataOutputStream buffered(OutputStream out, long position) {
        return new FSDataOutputStream(new BufferedOutputStream(out, BUFFER_BYTES), null, position);
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        return access().rename(absolute(from), absolute(to));
    }

    @Override
    public boolean delete(Path path, boolean isRecursive) throws IOException {
        return access().delete(absolute(path), isRecursive);
    }

    @Override
    public boolean mkdirs(Path path, FsPermission permission) throws IOException {
        return access().makeDirectories(absolute(path), permission.toShort());
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
        access().setPermission(absolute(path), permission.toShort());
    }

    @Override
    public void setOwner(Path path, @Nullable String owner, @Nullable String group) throws IOException {
        access().setOwner(absolute(path), owner, group);
    }

    @Override
    public Token<?>[] addDelegationTokens(String renewer, Credentials credentials) throws IOException {
        List<Token<?>> added = new ArrayList<>();
        for (String text : access().delegationTokens(renewer)) {
            Token<TokenIdentifier> token = new Token<>();
            token.decodeFromUrlString(text);
            credentials.addToken(token.getService(), token);
            added.add(token);
        }
        return added.toArray(Token<?>[]::new);
    }

    /** Hadoop also closes one whose initialisation has failed. */
    @Override
    public void close() throws IOException {
        try (FileAccess opened = access) {
            super.close();
        }
    }
}
