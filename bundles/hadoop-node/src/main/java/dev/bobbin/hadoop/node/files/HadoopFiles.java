package dev.bobbin.hadoop.node.files;

import dev.bobbin.hadoop.site.SiteSchemes;
import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.RemoteFiles;
import dev.bobbin.node.port.Submitter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Fetches from any file system that our Hadoop or the site's has a client for. */
public final class HadoopFiles implements RemoteFiles {
    private final YarnConfiguration hadoop;

    public HadoopFiles(YarnConfiguration hadoop) {
        this.hadoop = hadoop;
    }

    @Override
    public void fetch(LocalResource resource, Submitter submitter, java.nio.file.Path destination) throws IOException {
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
                    copy(files, status, shared, destination);
                    return true;
                }));
    }

    /** Others of ours, such as {@code har}, can be made to read this machine's files. */
    @Override
    public boolean isRemote(String scheme) {
        return scheme.equals("hdfs") || scheme.equals("viewfs") || SiteSchemes.isRouted(hadoop, scheme);
    }

    private static void copy(FileSystem files, FileStatus source, boolean shared, java.nio.file.Path destination)
            throws IOException {
        if (shared) {
            requirePublic(source, source.isDirectory() ? FsAction.READ_EXECUTE : FsAction.READ);
        }
        if (source.isDirectory()) {
            Files.createDirectory(destination);
            for (FileStatus entry : files.listStatus(source.getPath())) {
                copy(files, entry, shared, destination.resolve(entry.getPath().getName()));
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
