package dev.bobbin.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogSetupTest {
    @ParameterizedTest
    @ValueSource(strings = {"plain", "50%off", "back\\slash", "copy (%i)"})
    void rollsAFullLogAndKeepsItsModeWhateverItsPathHolds(String name, @TempDir Path parent) throws IOException {
        Path folder = Files.createDirectory(parent.resolve(name));
        Path file = folder.resolve(name + ".log");
        for (int age = 1; age <= 4; age++) {
            Files.writeString(Path.of(file + "." + age), "age " + age);
        }
        try (RandomAccessFile full = new RandomAccessFile(file.toFile(), "rw")) {
            full.setLength(64 << 20);
        }
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));

        log(file, "the next line");

        assertThat(folder.toFile().list()).hasSize(5);
        assertThat(Path.of(file + ".1")).hasSize(64 << 20);
        assertThat(Path.of(file + ".4")).hasContent("age 3");
        assertThat(file).content().hasLineCount(1).contains("the next line");
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    private static void log(Path file, String line) {
        LoggerContext loggers = new LoggerContext();
        loggers.setMDCAdapter(new LogbackMDCAdapter());
        LogSetup setup = new LogSetup();
        setup.setContext(loggers);
        System.setProperty("bobbin.log.file", file.toString());
        try {
            setup.configure(loggers);
            loggers.getLogger("test").warn(line);
        } finally {
            System.clearProperty("bobbin.log.file");
            loggers.stop();
        }
    }
}
