package dev.bobbin.hadoop.client.files;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.client.yarn.LogReader;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.Ids;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.logaggregation.AggregatedLogFormat;
import org.apache.hadoop.yarn.logaggregation.AggregatedLogFormat.ContainerLogsReader;
import org.apache.hadoop.yarn.logaggregation.AggregatedLogFormat.LogKey;
import org.apache.hadoop.yarn.logaggregation.LogAggregationUtils;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileController;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileControllerFactory;
import org.apache.hadoop.yarn.logaggregation.filecontroller.tfile.LogAggregationTFileController;

/** Reads aggregated logs in the TFile format, which is Hadoop's default. Call it in the {@link HadoopContext}. */
public final class LogArchive {
    private final YarnConfiguration hadoop;

    /** A {@link LogReader} that returns true once it has seen enough. */
    @FunctionalInterface
    public interface Visitor {
        boolean visit(ContainerId container, String file, long size, InputStream content) throws IOException;
    }

    public LogArchive(YarnConfiguration hadoop) {
        this.hadoop = hadoop;
    }

    public void read(ApplicationId application, String owner, LogReader reader) throws IOException {
        search(application, owner, (container, name, size, content) -> {
            reader.read(container, name, size, content);
            return false;
        });
    }

    /** Like {@link #read}, until the visitor has seen enough. */
    public void search(ApplicationId application, String owner, Visitor visitor) throws IOException {
        for (Path upload : uploads(application, owner)) {
            try (AggregatedLogFormat.LogReader entries = open(upload)) {
                LogKey key = new LogKey();
                for (DataInputStream entry = entries.next(key); entry != null; entry = entries.next(key)) {
                    ContainerLogsReader logs = new ContainerLogsReader(entry);
                    for (String name = logs.nextLog(); name != null; name = logs.nextLog()) {
                        if (visitor.visit(ContainerId.parse(key.toString()), name, logs.getCurrentLogLength(), logs)) {
                            return;
                        }
                    }
                }
            }
        }
    }

    private AggregatedLogFormat.LogReader open(Path upload) throws IOException {
        try {
            return new AggregatedLogFormat.LogReader(hadoop, upload);
        } catch (IOException | RuntimeException e) {
            throw new IOException("Cannot read the aggregated logs in " + upload + ": " + Causes.summary(e), e);
        }
    }

    /** The nodes' files, without those that are still being written. */
    private List<Path> uploads(ApplicationId application, String owner) throws IOException {
        List<Path> uploads = new ArrayList<>();
        try {
            for (LogAggregationFileController format :
                    new LogAggregationFileControllerFactory(hadoop).getConfiguredLogAggregationFileControllerList()) {
                List<Path> files = new ArrayList<>();
                for (Path directory : new LinkedHashSet<>(List.of(
                        format.getRemoteAppLogDir(Ids.record(application), owner),
                        format.getOlderRemoteAppLogDir(Ids.record(application), owner),
                        flatDirectory(hadoop, format, application, owner)))) {
                    files.addAll(list(directory));
                }
                if (!files.isEmpty() && !(format instanceof LogAggregationTFileController)) {
                    throw new IOException("they are in the format " + format.getFileControllerName()
                            + ", which only 'yarn logs' reads");
                }
                uploads.addAll(files);
            }
        } catch (IOException | RuntimeException e) {
            throw new IOException("Cannot read the aggregated logs of " + application + ": " + Causes.summary(e), e);
        }
        return uploads;
    }

    /** Where Hadoop 2 keeps an application's logs: without buckets, and for TFile without the format's name. */
    public static Path flatDirectory(
            YarnConfiguration hadoop, LogAggregationFileController format, ApplicationId application, String owner) {
        String suffix = format instanceof LogAggregationTFileController
                ? hadoop.get(
                        YarnConfiguration.NM_REMOTE_APP_LOG_DIR_SUFFIX,
                        YarnConfiguration.DEFAULT_NM_REMOTE_APP_LOG_DIR_SUFFIX)
                : format.getRemoteRootLogDirSuffix();
        return LogAggregationUtils.getOlderRemoteAppLogDir(
                Ids.record(application), owner, format.getRemoteRootLogDir(), suffix);
    }

    private List<Path> list(Path directory) throws IOException {
        try {
            return Stream.of(directory.getFileSystem(hadoop).listStatus(directory))
                    .map(FileStatus::getPath)
                    .filter(file -> !file.getName().endsWith(LogAggregationUtils.TMP_FILE_SUFFIX))
                    .sorted()
                    .toList();
        } catch (FileNotFoundException nothingUploaded) {
            return List.of();
        }
    }
}
