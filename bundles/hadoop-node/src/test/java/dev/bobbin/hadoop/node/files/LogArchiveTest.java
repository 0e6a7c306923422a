package dev.bobbin.hadoop.node.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.hadoop.client.files.LogArchive;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.Submitter;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogArchiveTest {
    private static final ContainerId FIRST = ContainerId.parse("container_1_0001_01_000001");
    private static final ContainerId SECOND = ContainerId.parse("container_1_0001_01_000002");
    private static final String USER = System.getProperty("user.name");

    private final YarnConfiguration hadoop = new YarnConfiguration();
    private final List<String> read = new ArrayList<>();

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
        new AggregatedLogs(hadoop, new NodeId("node", port), false)
                .upload(
                        container.application(),
                        new Submitter(USER, new Bytes(noTokens.toByteArray())),
                        Map.of(),
                        Map.of(container, files));
    }
}
