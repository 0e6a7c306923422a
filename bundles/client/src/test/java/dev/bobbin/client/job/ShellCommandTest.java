package dev.bobbin.client.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Launches commands through real bash, in the way that a NodeManager does. */
class ShellCommandTest {
    private static final long SEED = 20_240_229;
    private static final List<String> PIECES = List.of(
            "'",
            "\"",
            "\\",
            "$",
            "`",
            "\n",
            "\r",
            "\t",
            " ",
            "{{",
            "}}",
            "{",
            "}",
            "<LOG_DIR>",
            "<CPS>",
            "<ADD_OPENS>",
            "$HOME",
            "${x}",
            "$(echo no)",
            "`echo no`",
            "$'",
            "\\x41",
            "\\n",
            "!",
            "!!",
            "#",
            "*",
            "?",
            "~",
            ";",
            "&",
            "|",
            ">",
            "<",
            "(",
            ")",
            "%s",
            "=",
            "-",
            "--",
            "a",
            "4",
            "f",
            "{a,b}",
            "é",
            "日本",
            "🧵");

    @TempDir
    Path directory;

    private Path logs;

    @BeforeEach
    void makeLogDirectory() throws IOException {
        logs = Files.createDirectory(directory.resolve("the logs"));
    }

    @Test
    void argumentsArriveByteForByte() throws Exception {
        Random random = new Random(SEED);
        for (int round = 0; round < 40; round++) {
            List<byte[]> command = new ArrayList<>(List.of(bytes("printf"), bytes("%s\\0")));
            ByteArrayOutputStream expected = new ByteArrayOutputStream();
            for (int count = 0; count < 50; count++) {
                byte[] argument = argument(random);
                command.add(argument);
                expected.writeBytes(argument);
                expected.write(0);
            }

            assertThat(launch(new ShellCommand(command))).as("round %d", round).isZero();
            assertThat(logs.resolve("stdout")).as("round %d", round).hasBinaryContent(expected.toByteArray());
        }
    }

    private static byte[] argument(Random random) {
        ByteArrayOutputStream argument = new ByteArrayOutputStream();
        for (int left = random.nextInt(8); left > 0; left--) {
            if (random.nextInt(5) == 0) {
                argument.write(random.nextInt(1, 256));
            } else {
                argument.writeBytes(bytes(PIECES.get(random.nextInt(PIECES.size()))));
            }
        }
        return argument.toByteArray();
    }

    @Test
    void keepsTheStreamsApartAndTheExitCode() throws Exception {
        assertThat(launch(ShellCommand.of("sh", "-c", "echo out; echo err >&2; exit 7")))
                .isEqualTo(7);
        assertThat(logs.resolve("stdout")).hasContent("out");
        assertThat(logs.resolve("stderr")).hasContent("err");
    }

    @Test
    void reopeningAStreamLosesNothing() throws Exception {
        assertThat(launch(ShellCommand.of("sh", "-c", "echo first >/dev/stderr; echo second >/dev/stderr")))
                .isZero();
        assertThat(logs.resolve("stderr")).hasContent("first\nsecond");
    }

    @Test
    void reportsACommandThatIsMissingOrKilled() throws Exception {
        assertThat(launch(ShellCommand.of("-no such thing"))).isEqualTo(127);
        assertThat(logs.resolve("stderr")).content().contains("-no such thing: not found");
        assertThat(launch(ShellCommand.of("sh", "-c", "kill -9 $$"))).isEqualTo(137);
    }

    @Test
    void doesNotWaitForWhatIsLeftInTheBackground() throws Exception {
        assertThat(launch(ShellCommand.of("sh", "-c", "sleep 60 & echo $!"))).isZero();

        Optional<ProcessHandle> sleeper = ProcessHandle.of(
                Long.parseLong(Files.readString(logs.resolve("stdout")).strip()));
        assertThat(sleeper).isPresent();
        sleeper.orElseThrow().destroy();
    }

    @Test
    void runsALongCommandAndRefusesOneThatLinuxWould() throws Exception {
        assertThat(launch(ShellCommand.of("echo", "$".repeat(130_000)))).isZero();
        assertThat(logs.resolve("stdout")).hasSize(130_001);
        assertThatThrownBy(() -> ShellCommand.of("echo", "x".repeat(131_000))).hasMessageContaining("--file");
    }

    @Test
    void refusesAnArgumentThatJavaCouldNotDecode() {
        assertThatThrownBy(() -> ShellCommand.asTyped(List.of("echo", "caf\uFFFD")))
                .hasMessageContaining("LC_ALL=C.UTF-8");
    }

    private int launch(ShellCommand command) throws IOException, InterruptedException {
        String expanded = command.text()
                .replace("<LOG_DIR>", logs.toString())
                .replace("<CPS>", ":")
                .replace("<ADD_OPENS>", "--add-opens")
                .replace("{{", "$")
                .replace("}}", "");
        Path script = Files.writeString(
                directory.resolve("launch.sh"), "set -o pipefail -e\nexec /bin/bash -c \"" + expanded + "\"\n");
        ProcessBuilder bash = new ProcessBuilder("bash", script.toString())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("prelaunch").toFile());
        bash.environment().put("LOG_DIRS", logs + ",/another/disk");
        return bash.start().waitFor();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
