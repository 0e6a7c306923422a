package dev.bobbin.hadoop.client.files;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.FileSystemTokens;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.Tokens;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.hadoop.yarn.api.records.impl.pb.URLPBImpl;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.YarnProtos.LocalResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LocalResourceTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LocalResourceVisibilityProto;
import org.apache.hadoop.yarn.proto.YarnProtos.StringLocalResourceMapProto;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files that an application's containers get. A local one is copied to the default file system, unless that is local too:
 * then the nodes are taken to see the same files as the client.
 */
public final class SharedFiles implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SharedFiles.class);
    private static final Pattern URI_FORM = Pattern.compile("[A-Za-z][\\w+.-]*://.*|(file|hdfs):/.*", Pattern.DOTALL);
    private static final String LOCAL = "file";

    /** What a NodeManager itself puts in a container's directory. */
    private static final Set<String> TAKEN = Set.of("tmp", "container_tokens", "launch_container.sh");

    private final YarnConfiguration hadoop;
    private final ApplicationId application;
    private final List<StringLocalResourceMapProto> resources = new ArrayList<>();
    private final List<Path> sources = new ArrayList<>();
    private @Nullable Path staging;

    public SharedFiles(YarnConfiguration hadoop, ApplicationId application) {
        this.hadoop = hadoop;
        this.application = application;
    }

    /** Takes local paths and URIs. All are checked before any is copied. */
    public void share(List<String> files) throws IOException {
        HadoopContext.run(() -> {
            Map<String, FileStatus> byName = new LinkedHashMap<>();
            for (String file : files) {
                FileStatus status = find(file);
                String name = status.getPath().getName();
                FileStatus rival = byName.put(name, status);
                if (TAKEN.contains(name) || (rival != null && !rival.equals(status))) {
                    throw new IOException(
                            "A container cannot have two files called " + name + ". Rename " + file + ".");
                }
            }
            for (Map.Entry<String, FileStatus> file : byName.entrySet()) {
                FileStatus source = readableByNodes(file.getValue());
                sources.add(source.getPath());
                resources.add(resource(file.getKey(), source));
            }
        });
    }

    public List<StringLocalResourceMapProto> resources() {
        return List.copyOf(resources);
    }

    /** Under Kerberos, the tokens with which nodes fetch the files and upload the logs. A command may run well without. */
    public ByteString tokens(String managerHost) {
        if (!UserGroupInformation.isSecurityEnabled()) {
            return ByteString.EMPTY;
        }
        try {
            String renewer =
                    SecurityUtil.getServerPrincipal(hadoop.get(YarnConfiguration.RM_PRINCIPAL, ""), managerHost);
            return Tokens.file(HadoopContext.call(() -> FileSystemTokens.obtain(hadoop, renewer, sources)));
        } catch (IOException | IllegalArgumentException e) {
            LOG.warn("The nodes get no tokens for the cluster's file systems: {}", Causes.summary(e));
            return ByteString.EMPTY;
        }
    }

    private FileStatus find(String file) throws IOException {
        FileStatus status;
        try {
            Path path = URI_FORM.matcher(file).matches()
                    ? new Path(file)
                    : new Path(java.nio.file.Path.of(file).toAbsolutePath().toUri());
            status = path.getFileSystem(hadoop).getFileStatus(path);
        } catch (FileNotFoundException e) {
            throw new IOException("The file " + file + " does not exist.", e);
        } catch (InvalidPathException e) {
            throw new IOException("This locale cannot spell the file " + file + ". Set LC_ALL=C.UTF-8.", e);
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException("Cannot reach the file " + file + ": " + Causes.summary(e), e);
        }
        if (status.isDirectory()) {
            throw new IOException(
                    file + " is a directory. Name its files one by one, or pack it and unpack it in the command.");
        }
        if (isLocal(status.getPath().toUri()) && !Files.isReadable(local(status))) {
            throw new IOException(file + ": permission denied.");
        }
        return status;
    }

    private FileStatus readableByNodes(FileStatus file) throws IOException {
        URI shared = FileSystem.getDefaultUri(hadoop);
        if (!isLocal(file.getPath().toUri()) || isLocal(shared)) {
            return file;
        }
        try {
            FileSystem store = FileSystem.get(hadoop);
            if (staging == null) {
                Path directory = new Path(store.getHomeDirectory(), ".bobbin-staging/" + application);
                store.mkdirs(directory, new FsPermission("700"));
                staging = directory;
            }
            // Numbered, because HDFS refuses some names that Linux allows.
            Path copy = new Path(staging, Integer.toString(resources.size()));
            try (OutputStream out = store.create(copy)) {
                Files.copy(local(file), out);
            }
            return store.getFileStatus(copy);
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException(
                    "Cannot copy " + local(file) + " to your home directory on " + shared + ": " + Causes.summary(e),
                    e);
        }
    }

    private static boolean isLocal(URI uri) {
        return LOCAL.equals(uri.getScheme());
    }

    private static java.nio.file.Path local(FileStatus file) {
        return java.nio.file.Path.of(file.getPath().toUri().getPath());
    }

    private static StringLocalResourceMapProto resource(String name, FileStatus file) {
        return StringLocalResourceMapProto.newBuilder()
                .setKey(name)
                .setValue(LocalResourceProto.newBuilder()
                        .setResource(((URLPBImpl) URL.fromPath(file.getPath())).getProto())
                        .setSize(file.getLen())
                        .setTimestamp(file.getModificationTime())
                        .setType(LocalResourceTypeProto.FILE)
                        .setVisibility(LocalResourceVisibilityProto.APPLICATION))
                .build();
    }

    /** Deletes the copies. */
    @Override
    public void close() {
        Path directory = staging;
        if (directory == null) {
            return;
        }
        try {
            HadoopContext.call(() -> directory.getFileSystem(hadoop).delete(directory, true));
        } catch (IOException e) {
            LOG.warn("Could not delete {}: {}", directory, Causes.summary(e));
        }
    }
}
