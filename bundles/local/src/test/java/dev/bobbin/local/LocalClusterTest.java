package dev.bobbin.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.daemon.Components;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalClusterTest {
    @Test
    void theLinkToAFolderWithASpaceLiesAboveItWhileTheClusterRuns(@TempDir Path home) throws IOException {
        Path directory = Files.createDirectories(home.resolve("my clusters/first"));

        try (Components parts = new Components()) {
            Path link = LocalCluster.plainPath(directory, parts);

            assertThat(link).hasParentRaw(home);
            assertThat(Files.readSymbolicLink(link)).isEqualTo(directory);
        }

        assertThat(home.toFile().list()).containsExactly("my clusters");
    }
}
