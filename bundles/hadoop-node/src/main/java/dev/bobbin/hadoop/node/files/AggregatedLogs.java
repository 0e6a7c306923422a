package dev.bobbin.hadoop.node.files;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.hadoop.client.files.LogArchive;
import dev.bobbin.hadoop.site.SiteSchemes;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.node.port.LogStore;
import dev.bobbin.node.port.Submitter;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.logaggregation.AggregatedLogFormat.LogKey;
import org.apache.hadoop.yarn.logaggregation.AggregatedLogFormat.LogValue;
import org.apache.hadoop.yarn.logaggregation.LogAggregationUtils;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileController;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileControllerContext;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileControllerFactory;
import org.apache.hadoop.yarn.logaggregation.filecontroller.tfile.LogAggregationTFileController;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes logs where, and as, {@code yarn logs} reads them. */
public final class AggregatedLogs implements LogStore {
    private static final String FLAT = "bobbin.nodemanager.log-aggregation.hadoop2-layout";
    private static final FsPermission OWNER_AND_GROUP = FsPermission.createImmutable((short) 0770);
    private static final Logger LOG = LoggerFactory.getLogger(AggregatedLogs.class);

    private final YarnConfiguration hadoop;
    private final boolean isFlat;
    private final NodeId node;
    private final boolean switchesUsers;

    /** Checks the settings, and leaves the file system alone: it need not be up yet. */
    public AggregatedLogs(YarnConfiguration hadoop, Settings settings, NodeId node, boolean switchesUsers)
            throws IOException {
        isFlat = settings.flag(FLAT, false);
        this.switchesUsers = switchesUsers;
        this.hadoop = hadoop;
        this.node = node;
        try {
            HadoopContext.call(() -> SiteSchemes.fault(
                            hadoop, newController(hadoop).getRemoteRootLogDir().toUri()))
                    .ifPresent(fault -> LOG.warn("Logs cannot be aggregated. {}", fault));
        } catch (RuntimeException e) {
            throw new IOException(
                    "Cannot aggregate logs as " + YarnConfiguration.LOG_AGGREGATION_FILE_FORMATS + " says: "
                            + Causes.summary(e),
                    e);
        }
    }

    /** A controller writes one file at a time. */
    private static LogAggregationFileController newController(YarnConfiguration hadoop) {
        return new LogAggregationFileControllerFactory(hadoop).getFileControllerForWrite();
    }

    @Override
    public void upload(
            ApplicationId application,
            Submitter submitter,
            Map<String, String> acls,
            Map<ContainerId, List<java.nio.file.Path>> files)
            throws IOException {
        Impersonation.with(submitter, user -> {
            YarnConfiguration own = Impersonation.settingsOf(submitter, hadoop);
            LogAggregationFileController controller = newController(own);
            // The controller checks the root as the node's user, and finds this in Hadoop's cache.
            FileSystem asNode = controller.getRemoteRootLogDir().getFileSystem(hadoop);
            boolean isOursToGuard = switchesUsers && asNode instanceof LocalFileSystem;
            if (isOursToGuard) {
                LocalArchive.claim(controller.getRemoteRootLogDir());
            }
            controller.verifyAndCreateRemoteLogDir();
            FileSystem store = Impersonation.as(
                    user, () -> controller.getRemoteRootLogDir().getFileSystem(own));
            Path first = new Path(
                    createDirectory(controller, application, submitter.user(), user),
                    LogAggregationUtils.getNodeString(Ids.record(node)));
            boolean later = store.exists(first);
            Path target = later ? first.suffix("_" + System.currentTimeMillis()) : first;
            Path partial = target.suffix(LogAggregationUtils.TMP_FILE_SUFFIX);
            Map<ApplicationAccessType, String> access = new EnumMap<>(ApplicationAccessType.class);
            acls.forEach((kind, acl) -> access.put(ApplicationAccessType.valueOf(kind), acl));
            // Told that it rolls, the TFile writer prunes old uploads; the indexed one would delete the first at once.
            boolean prune = later && controller instanceof LogAggregationTFileController;
            LogAggregationFileControllerContext upload = new LogAggregationFileControllerContext(
                    target, partial, prune, 0, Ids.record(application), access, Ids.record(node), user);
            // Each try may have a name of its own, so one that fails must leave nothing.
            Closeable cleanUp = () -> {
                if (store.exists(partial)) {
                    store.delete(partial, false);
                    throw new IOException("Cannot rename " + partial);
                }
            };
            try (cleanUp) {
                write(controller, upload, submitter.user(), files);
            }
            if (isOursToGuard) {
                LocalArchive.handOver(controller.getRemoteRootLogDir(), target, submitter.user());
            }
        });
    }

    private Path createDirectory(
            LogAggregationFileController controller, ApplicationId application, String owner, UserGroupInformation user)
            throws IOException {
        if (!isFlat) {
            controller.createAppDir(owner, Ids.record(application), user);
            return controller.getRemoteAppLogDir(Ids.record(application), owner);
        }
        Path directory = LogArchive.flatDirectory(hadoop, controller, application, owner);
        return Impersonation.as(user, () -> create(directory.getFileSystem(hadoop), directory));
    }

    /** Each new level gets the rights that Hadoop gives it, whatever the umask. The root of all logs exists. */
    private static Path create(FileSystem store, Path directory) throws IOException {
        if (!store.exists(directory)) {
            create(store, directory.getParent());
            if (!FileSystem.mkdirs(store, directory, OWNER_AND_GROUP)) {
                throw new IOException("Cannot create " + directory);
            }
        }
        return directory;
    }

    private static void write(
            LogAggregationFileController controller,
            LogAggregationFileControllerContext upload,
            String user,
            Map<ContainerId, List<java.nio.file.Path>> files)
            throws IOException {
        Closeable writer = () -> close(controller);
        try (writer) {
            controller.initializeWriter(upload);
            for (Map.Entry<ContainerId, List<java.nio.file.Path>> each : files.entrySet()) {
                controller.write(
                        new LogKey(each.getKey().toString()), new ChosenFiles(each.getKey(), user, each.getValue()));
            }
            publish(controller, upload);
        }
    }

    private static void close(LogAggregationFileController controller) throws IOException {
        try {
            controller.closeWriter();
        } catch (YarnException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static void publish(LogAggregationFileController controller, LogAggregationFileControllerContext upload)
            throws IOException {
        Impersonation.as(upload.getUserUgi(), () -> {
            if (controller instanceof LogAggregationTFileController) {
                // Its writer only logs a failure to close, and the local logs are about to go. So read the index back.
                controller.closeWriter();
                controller.getApplicationOwner(upload.getRemoteNodeTmpLogFileForApp(), upload.getAppId());
            }
            upload.setUploadedLogsInThisCycle(true);
            upload.setLogUploadTimeStamp(System.currentTimeMillis());
            controller.postWrite(upload);
            return true;
        });
    }

    /** Hadoop's entry for a container, with the choice of files made for it. */
    private static final class ChosenFiles extends LogValue {
        private final Set<File> files;

        ChosenFiles(ContainerId container, String user, List<java.nio.file.Path> paths) {
            super(List.of(), Ids.record(container), user);
            files = paths.stream().map(java.nio.file.Path::toFile).collect(Collectors.toSet());
        }

        @Override
        public Set<File> getPendingLogFilesToUploadForThisContainer() {
            return files;
        }
    }
}
