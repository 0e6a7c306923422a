package dev.bobbin.hadoop.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.hadoop.wire.Ids;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.logaggregation.AggregatedLogFormat.LogKey;
import org.apache.hadoop.yarn.logaggregation.AggregatedLogFormat.LogValue;
import org.apache.hadoop.yarn.logaggregation.ContainerLogsRequest;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileControllerFactory;
import org.apache.hadoop.yarn.logaggregation.filecontroller.tfile.LogAggregationTFileController;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LocalResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LocalResourceTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LocalResourceVisibilityProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LogAggregationStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.StringLocalResourceMapProto;
import org.apache.hadoop.yarn.proto.YarnProtos.URLProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilesAndLogsTest extends WiredNode {
    private static ContainerLaunchContextProto.Builder with(
            String command, Path source, long timestamp, LocalResourceVisibilityProto visibility) {
        return command(command)
                .addLocalResources(StringLocalResourceMapProto.newBuilder()
                        .setKey("it")
                        .setValue(LocalResourceProto.newBuilder()
                                .setResource(URLProto.newBuilder()
                                        .setScheme("file")
                                        .setPort(-1)
                                        .setFile(source.toString()))
                                .setType(LocalResourceTypeProto.FILE)
                                .setVisibility(visibility)
                                .setTimestamp(timestamp)));
    }

    private static long modified(Path path) {
        return path.toFile().lastModified();
    }

    @Test
    void fetchesADirectoryWhoseNamesNeedEscaping() throws Exception {
        startNode();
        Path source =
                Files.createDirectories(home.resolve("100% a #dir?/inner")).getParent();
        Files.writeString(source.resolve("inner/12:00"), "content");
        ContainerStatusProto status = run(
                CONTAINER,
                with("grep -q content it/inner/12:00", source, modified(source), LocalResourceVisibilityProto.PRIVATE));
        assertThat(status.getExitStatus()).as(status.getDiagnostics()).isZero();
    }

    @Test
    void refusesASourceThatChangedIsMissingOrIsNotPublic() throws Exception {
        startNode();
        Path closed = Files.setPosixFilePermissions(
                Files.createDirectory(home.resolve("closed")), PosixFilePermissions.fromString("rwx------"));
        Path source = Files.writeString(closed.resolve("file"), "");

        assertThat(run(CONTAINER, with("true", source, 5, LocalResourceVisibilityProto.PRIVATE))
                        .getDiagnostics())
                .contains(source + ": it changed on its file system");
        assertThat(run(
                                new ContainerId(ATTEMPT, 2),
                                with("true", home.resolve("absent"), 5, LocalResourceVisibilityProto.PRIVATE))
                        .getDiagnostics())
                .endsWith("absent does not exist");
        assertThat(run(
                                new ContainerId(ATTEMPT, 3),
                                with("true", source, modified(source), LocalResourceVisibilityProto.PUBLIC))
                        .getDiagnostics())
                .contains(closed + " is not open to everyone");
    }

    @Test
    void writesTheTokenFileFromAPaddedBuffer() throws Exception {
        startNode();
        Credentials sent = new Credentials();
        sent.addSecretKey(new Text("name"), new byte[] {1, 2});
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        sent.writeTokenStorageToStream(new DataOutputStream(buffer));
        buffer.write(new byte[64]);
        Path copy = home.resolve("tokens");

        run(
                CONTAINER,
                command("cp $HADOOP_TOKEN_FILE_LOCATION " + copy).setTokens(ByteString.copyFrom(buffer.toByteArray())));

        assertThat(Credentials.readTokenStorageFile(copy.toFile(), new YarnConfiguration())
                        .getSecretKey(new Text("name")))
                .containsExactly(1, 2);
    }

    @Test
    void asksForTheTokensToLastWhileAnUploadFailsAndReportsItsSuccess() throws Exception {
        Path launchFault = Files.createFile(home.resolve("aggregated"));
        startNode("yarn.log-aggregation-enable=true");
        run(CONTAINER, command("echo precious ><LOG_DIR>/stdout"));
        finishApplication();
        await().until(() -> !tracker.uploadReports.isEmpty());
        assertThat(tracker.uploadReports.get(0).getNodeStatus().getKeepAliveApplicationsList())
                .containsExactly(Ids.proto(ATTEMPT.application()));

        Files.delete(launchFault);

        await().untilAsserted(() -> assertThat(tracker.uploadReports)
                .map(beat -> beat.getLogAggregationReportsForApps(0).getLogAggregationStatus())
                .startsWith(LogAggregationStatusProto.LOG_RUNNING_WITH_FAILURE)
                .endsWith(LogAggregationStatusProto.LOG_SUCCEEDED));
    }

    /** Fails once its file is made, as over a quota. */
    public static final class OverQuota extends LogAggregationTFileController {
        @Override
        public void write(LogKey key, LogValue value) throws IOException {
            throw new IOException("over the quota");
        }
    }

    @Test
    void anUploadThatFailsLeavesNoPartOfAFile() throws Exception {
        startNode(
                "yarn.log-aggregation-enable=true",
                "yarn.log-aggregation.file-formats=tfile",
                "yarn.log-aggregation.file-controller.tfile.class=" + OverQuota.class.getName());
        run(CONTAINER, command("echo precious ><LOG_DIR>/stdout"));
        finishApplication();
        await().until(() -> !tracker.uploadReports.isEmpty());
        node.close();

        assertThat(tracker.uploadReports
                        .get(0)
                        .getLogAggregationReportsForApps(0)
                        .getDiagnostics())
                .contains("over the quota");
        assertThat(home.resolve("aggregated/ada/bucket-logs-tfile/0001/application_1_0001"))
                .isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"tfile, LogAggregationTFileController", "ifile, LogAggregationIndexedFileController"})
    void aggregatesLogsThatHadoopReadsAlsoAcrossARestart(String format, String controller) throws Exception {
        String formats = "yarn.log-aggregation.file-formats=" + format;
        String writer = "yarn.log-aggregation.file-controller." + format
                + ".class=org.apache.hadoop.yarn.logaggregation.filecontroller." + format + "." + controller;
        startNode("yarn.log-aggregation-enable=true", formats, writer);
        run(CONTAINER, command("echo before the restart ><LOG_DIR>/stdout"));
        node.close();
        assertThat(home.resolve("aggregated/ada/bucket-logs-" + format + "/0001/application_1_0001/127.0.0.1_"
                        + node.id().port()))
                .isNotEmptyFile();

        startNode("yarn.log-aggregation-enable=true", formats, writer, "yarn.nodemanager.address=" + node.id());
        run(new ContainerId(ATTEMPT, 2), command("echo after the restart ><LOG_DIR>/stdout"));
        node.close();

        ContainerLogsRequest request = new ContainerLogsRequest();
        request.setAppId(Ids.record(ATTEMPT.application()));
        request.setAppOwner("ada");
        request.setBytes(Long.MAX_VALUE);
        request.setLogTypes(Set.of("stdout"));
        ByteArrayOutputStream logs = new ByteArrayOutputStream();
        new LogAggregationFileControllerFactory(HadoopSettings.of(configuration))
                .getFileControllerForWrite()
                .readAggregatedLogs(request, logs);
        assertThat(logs.toString(UTF_8)).contains("before the restart", "after the restart");
    }
}
