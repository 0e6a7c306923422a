package dev.bobbin.hadoop.node.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.hadoop.client.files.LogArchive;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.Submitter;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileControllerFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogArchiveTest {
    private static final ContainerId FIRST = ContainerId.parse("container_1_0001_01_000001");
    private static final ContainerId SECOND = ContainerId.parse("container_1_0001_01_000002");
    private static final String USER = System.getProperty("user.name");

    private final YarnConfiguration hadoop = new YarnConfiguration();
    private final List<String> read = new ArrayList<>();
    private Settings settings = Settings.EMPTY;

    @TempDir
    Path directory;

    @BeforeEach
    void aggregateHere() {
        hadoop.set(
                YarnConfiguration.NM_REMOTE_APP_LOG_DIR,
                directory.resolve("archive").toString());
    }

    @Test
    void readsWhatEachNodeUploadedAndSkipsWhatTheReaderDoes() throws IOException {
        upload(1, FIRST, "x".repeat(200_000), "one\n");
        upload(2, SECOND, "", "two");

        readStdout();

        assertThat(read).containsExactly(FIRST + " 4 one\n", SECOND + " 3 two");
    }

    @Test
    void uploadsInTheLayoutOfHadoop2IfAskedAndReadsBothLayouts() throws IOException {
        upload(1, FIRST, "", "one");
        settings = Settings.of(Map.of("bobbin.nodemanager.log-aggregation.hadoop2-layout", "true"));
        upload(2, SECOND, "", "two");
        readStdout();

        Path flat = directory.resolve("archive/" + USER + "/logs/application_1_0001");
        assertThat(flat.resolve("node_2")).isNotEmptyFile();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(flat)))
                .isEqualTo("rwxrwx---");
        assertThat(read).containsExactly(FIRST + " 3 one", SECOND + " 3 two");
    }

    @Test
    void hadoopsOwnReaderFindsThatLayoutByTheSuffixOfTheFormat() throws IOException {
        settings = Settings.of(Map.of("bobbin.nodemanager.log-aggregation.hadoop2-layout", "true"));
        upload(1, FIRST, "", "one");
        hadoop.set("yarn.log-aggregation.TFile.remote-app-log-dir-suffix", "logs");

        assertThat(new LogAggregationFileControllerFactory(hadoop)
                        .getFileControllerForRead(Ids.record(FIRST.application()), USER)
                        .getFileControllerName())
                .isEqualTo("TFile");
    }

    @Test
    void findsNothingBeforeAnUpload() throws IOException {
        readStdout();

        assertThat(read).isEmpty();
    }

    private void readStdout() throws IOException {
        new LogArchive(hadoop).read(FIRST.application(), USER, (container, file, size, content) -> {
            if (file.equals("stdout")) {
                read.add(container + " " + size + " " + new String(content.readAllBytes(), StandardCharsets.UTF_8));
            }
        });
    }

    private void upload(int port, ContainerId container, String stderr, String stdout) throws IOException {
        ByteArrayOutputStream noTokens = new ByteArrayOutputStream();
        new Credentials().writeTokenStorageToStream(new DataOutputStream(noTokens));
        List<Path> files = List.of(
                Files.writeString(directory.resolve("stderr"), stderr),
                Files.writeString(directory.resolve("stdout"), stdout));
        new AggregatedLogs(hadoop, settings, new NodeId("node", port), false)
                .upload(
                        container.application(),
                        new Submitter(USER, new Bytes(noTokens.toByteArray())),
                        Map.of(),
                        Map.of(container, files));
    }
}
