package dev.bobbin.hadoop.node.files;

import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.RemoteFiles;
import dev.bobbin.node.port.Submitter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Fetches from any file system that our Hadoop or the site's has a client for. */
public final class HadoopFiles implements RemoteFiles {
    private final YarnConfiguration hadoop;

    /** Sees each file and directory before it is read. */
    private interface Guard {
        void check(FileSystem files, Path path) throws IOException;
    }

    public HadoopFiles(YarnConfiguration hadoop) {
        this.hadoop = hadoop;
    }

    @Override
    public void fetch(LocalResource resource, Submitter submitter, java.nio.file.Path destination) throws IOException {
        fetch(resource, submitter, destination, (files, path) -> {});
    }

    @Override
    public void fetchWithin(
            Set<String> schemes, LocalResource resource, Submitter submitter, java.nio.file.Path destination)
            throws IOException {
        fetch(resource, submitter, destination, (files, path) -> {
            Path target = files.resolvePath(path);
            if (!schemes.contains(target.toUri().getScheme())) {
                throw new IOException(path + " leads to " + target + ", which the node would read with its own rights");
            }
        });
    }

    private void fetch(LocalResource resource, Submitter submitter, java.nio.file.Path destination, Guard guard)
            throws IOException {
        // A file system keeps the user that it was opened as, but the KMS goes by whoever opens an encrypted file.
        Impersonation.with(
                submitter,
                user -> Impersonation.as(user, () -> {
                    Path source = new Path(resource.source());
                    FileSystem opened = source.getFileSystem(Impersonation.settingsOf(submitter, hadoop));
                    // Hadoop cannot name the checksum file of a local file that has a colon in its name, and fails to
                    // open it.
                    FileSystem files = opened instanceof LocalFileSystem local ? local.getRaw() : opened;
                    FileStatus status = files.getFileStatus(source);
                    resource.requireUnchanged(status.getModificationTime());
                    boolean shared = resource.visibility() == LocalResource.Visibility.PUBLIC;
                    for (Path above = status.getPath().getParent();
                            shared && above != null;
                            above = above.getParent()) {
                        requirePublic(files.getFileStatus(above), FsAction.EXECUTE);
                    }
                    copy(files, status, shared, destination, guard);
                    return true;
                }));
    }

    private static void copy(
            FileSystem files, FileStatus source, boolean shared, java.nio.file.Path destination, Guard guard)
            throws IOException {
        guard.check(files, source.getPath());
        if (shared) {
            requirePublic(source, source.isDirectory() ? FsAction.READ_EXECUTE : FsAction.READ);
        }
        if (source.isDirectory()) {
            Files.createDirectory(destination);
            for (FileStatus entry : files.listStatus(source.getPath())) {
                copy(files, entry, shared, destination.resolve(entry.getPath().getName()), guard);
            }
        } else {
            try (InputStream content = files.open(source.getPath())) {
                Files.copy(content, destination);
            }
        }
    }

    private static void requirePublic(FileStatus status, FsAction needed) throws IOException {
        if (!status.getPermission().getOtherAction().implies(needed)) {
            throw new IOException(
                    "it is declared PUBLIC, but " + status.getPath() + " is not open to everyone; declare it PRIVATE");
        }
    }
}
