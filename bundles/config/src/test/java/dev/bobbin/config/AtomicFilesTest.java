package dev.bobbin.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFilesTest {
    @TempDir
    Path folder;

    @Test
    void replacesAFileWithAPrivateOneAndLeavesNothingElse() throws IOException {
        Path synced = Files.writeString(folder.resolve("synced"), "older and longer");
        Path unsynced = Files.writeString(folder.resolve("unsynced"), "older and longer");

        AtomicFiles.write(synced, "new");
        AtomicFiles.writeUnsynced(unsynced, "new");

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("synced", "unsynced");
        assertThat(synced).hasContent("new").hasSameBinaryContentAs(unsynced);
        assertThat(modeOf(synced)).isEqualTo(modeOf(unsynced)).isEqualTo("rw-------");
    }

    @Test
    void keepsTheModeOfAUsersFile() throws IOException {
        Path file = Files.createFile(folder.resolve("site.xml"));
        String usual = modeOf(file);
        Files.delete(file);

        AtomicFiles.writeKeepingMode(file, new byte[] {1});
        assertThat(modeOf(file)).isEqualTo(usual);

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
        AtomicFiles.writeKeepingMode(file, new byte[] {2});
        assertThat(modeOf(file)).isEqualTo("rwx------");
        assertThat(file).hasBinaryContent(new byte[] {2});
    }

    @Test
    void aFailedWriteLeavesTheOldContent() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "old");
        Files.createDirectories(folder.resolve("file.next/obstacle"));

        assertThatIOException().isThrownBy(() -> AtomicFiles.write(file, "new"));
        assertThat(file).hasContent("old");
    }

    @Test
    void aDraftThatWasLeftBehindIsNotWrittenThrough() throws IOException {
        Path open = Files.writeString(folder.resolve("open"), "other");
        Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rw-r--r--"));
        Files.createSymbolicLink(folder.resolve("secret.next"), open);

        AtomicFiles.write(folder.resolve("secret"), "new");

        assertThat(folder.resolve("secret")).hasContent("new");
        assertThat(modeOf(folder.resolve("secret"))).isEqualTo("rw-------");
        assertThat(open).hasContent("other");
    }

    private static String modeOf(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
