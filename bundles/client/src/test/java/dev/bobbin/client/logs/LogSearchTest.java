package dev.bobbin.client.logs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.client.logs.LogSearch.Place;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class LogSearchTest {
    private static final ContainerId FIRST = ContainerId.parse("container_1_0001_01_000001");
    private static final ContainerId SECOND = ContainerId.parse("container_1_0001_01_000002");

    private record Log(ContainerId container, String file, String text) {}

    private final List<Log> archive = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    @Test
    void showsALogOnceWhileItIsInBothPlaces() throws IOException {
        Log uploaded = new Log(FIRST, "stdout", "one");
        archive.add(uploaded);

        search(
                null,
                null,
                holding(List.of(uploaded)),
                holding(List.of(new Log(SECOND, "stderr", ""), new Log(SECOND, "stdout", "two\n"))));

        assertThat(printed()).isEqualTo("==> " + FIRST + "/stdout <==\none\n\n==> " + SECOND + "/stdout <==\ntwo\n");
    }

    @Test
    void findsALogThatIsUploadedAndDeletedDuringTheSearch() throws IOException {
        search(FIRST, "stdout", (wanted, reader) -> archive.add(new Log(FIRST, "stdout", "moved")));

        assertThat(printed()).isEqualTo("moved");
    }

    @Test
    void showsTheLaunchScriptOnlyByName() throws IOException {
        archive.add(new Log(FIRST, "launch_container.sh", "exec"));

        search(null, null);
        assertThat(printed()).isEmpty();
        search(FIRST, "launch_container.sh");
        assertThat(printed()).isEqualTo("exec");
    }

    @Test
    void goesOnPastANodeThatIsDown() throws IOException {
        Place down = (wanted, reader) -> {
            throw new IOException("No answer.");
        };

        search(FIRST, "stdout", down, holding(List.of(new Log(FIRST, "stdout", "here"))));

        assertThat(printed()).isEqualTo("here");
        assertThat(warnings).singleElement().asString().startsWith("No answer.");
    }

    @Test
    void saysWhatThereIsWhenNothingMatches() throws IOException {
        archive.addAll(List.of(new Log(FIRST, "stdout", "a"), new Log(FIRST, "syslog", "b")));

        assertThat(search(null, "stdot").mismatch())
                .contains("There is no log called stdot. There are: stdout, syslog.");
        assertThat(search(SECOND, "stdout").mismatch().orElseThrow()).startsWith("There are no logs of " + SECOND);
        assertThat(printed()).isEmpty();
    }

    private LogSearch search(@Nullable ContainerId container, @Nullable String file, Place... nodes)
            throws IOException {
        LogSearch search = new LogSearch(
                Optional.ofNullable(container), Optional.ofNullable(file), new LogPrinter(out, file == null));
        search.run(holding(archive), List.of(nodes), true, warnings::add);
        return search;
    }

    private String printed() {
        return out.toString(StandardCharsets.UTF_8);
    }

    private static Place holding(List<Log> logs) {
        return (wanted, reader) -> {
            for (Log log : logs) {
                if (wanted.test(log.container(), log.file())) {
                    byte[] bytes = log.text().getBytes(StandardCharsets.UTF_8);
                    reader.read(log.container(), log.file(), bytes.length, new ByteArrayInputStream(bytes));
                }
            }
        };
    }
}
