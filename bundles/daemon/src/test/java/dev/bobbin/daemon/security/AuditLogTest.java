package dev.bobbin.daemon.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditLogTest {
    @ParameterizedTest
    @ValueSource(strings = {"state", "50%off", "back\\slash"})
    void keepsSixteenFilesInItsDirectoryWhateverThatIsCalled(String name, @TempDir Path parent) throws IOException {
        Path state = Files.createDirectory(parent.resolve(name));
        Path file = state.resolve("audit.log");
        AuditLog audit = new AuditLog(state);
        for (int age = 1; age < 16; age++) {
            Files.writeString(Path.of(file + "." + age), "age " + age);
        }
        try (RandomAccessFile full = new RandomAccessFile(file.toFile(), "rw")) {
            full.setLength(64 << 20);
        }

        audit.note(new AuditLog.Event("ann", "", "kill", "first"), true, "");
        audit.note(new AuditLog.Event("ann", "", "kill", "second"), true, "");

        assertThat(state.toFile().list()).hasSize(16);
        assertThat(Files.size(Path.of(file + ".1"))).isGreaterThan(64 << 20);
        assertThat(Path.of(file + ".15")).hasContent("age 14");
        assertThat(file).content().hasLineCount(1).contains("\"target\":\"second\"");
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
}
