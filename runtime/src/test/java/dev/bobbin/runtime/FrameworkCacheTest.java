package dev.bobbin.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FrameworkCacheTest {
    @TempDir
    Path temporary;

    @Test
    void aDaemonStartsWhereItsStateDirectoryCannotBeWritten() throws IOException {
        Path state = Files.createFile(temporary.resolve("file")).resolve("state");
        List<String> warnings = new ArrayList<>();

        try (FrameworkCache cache = FrameworkCache.ofDaemon(state, temporary, warnings::add)) {
            assertThat(cache.folder()).hasParent(temporary);
            assertThat(warnings).singleElement().asString().contains(state + " cannot be written");
        }
    }

    @Test
    void leavesNothingBehind() throws IOException {
        try (FrameworkCache cache = FrameworkCache.create(temporary)) {
            Files.writeString(Files.createDirectories(cache.directory()).resolve("bundle.info"), "1");
        }
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void deletesOnlyWhatAKilledProcessLeft() throws IOException {
        Path abandoned = folderWithLock("bobbin-framework-1", "x");
        Path starting = folderWithLock("bobbin-framework-2", "");
        Path unrelated = folderWithLock("other", "x");
        Files.createSymbolicLink(abandoned.resolve("link"), unrelated);

        FrameworkCache.create(temporary).close();

        assertThat(abandoned).doesNotExist();
        assertThat(starting.resolve("lock")).exists();
        assertThat(unrelated.resolve("lock")).exists();
    }

    @Test
    void aMissingParentNamesTheRemedy() {
        assertThatThrownBy(() -> FrameworkCache.create(temporary.resolve("missing")))
                .hasMessageContaining("TMPDIR");
    }

    private Path folderWithLock(String name, String content) throws IOException {
        Path folder = Files.createDirectory(temporary.resolve(name));
        Files.writeString(folder.resolve("lock"), content);
        return folder;
    }
}
