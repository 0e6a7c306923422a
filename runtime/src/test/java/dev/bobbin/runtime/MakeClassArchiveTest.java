package dev.bobbin.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script that makes an archive in the background, with a stand-in for Java. */
class MakeClassArchiveTest {
    @TempDir
    Path cache;

    @TempDir
    Path tools;

    @Test
    void leavesOnlyThePrivateArchiveAndDraftsThatMayBeInUse() throws Exception {
        FileTime earlier = FileTime.from(Instant.now().minusSeconds(600));
        Files.setLastModifiedTime(Files.createDirectory(cache.resolve("report-1.jsa.killed")), earlier);
        Files.setLastModifiedTime(Files.createDirectory(cache.resolve("run-2.jsa.active")), earlier);
        Files.createDirectory(cache.resolve("report-1.jsa.active"));

        make("touch draft.jsa");

        assertThat(cache.toFile().list())
                .containsExactlyInAnyOrder("report-1.jsa", "report-1.jsa.active", "run-2.jsa.active");
        assertThat(Files.getPosixFilePermissions(cache.resolve("report-1.jsa")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void keepsJavasComplaint() throws Exception {
        make("echo no room; exit 1");

        assertThat(cache.toFile().list()).containsExactly("report-1.jsa.failed");
        assertThat(cache.resolve("report-1.jsa.failed")).hasContent("no room");
    }

    @Test
    void keepsTheNewestTwelve() throws Exception {
        for (int age = 1; age <= 12; age++) {
            Files.setLastModifiedTime(
                    Files.createFile(cache.resolve("run-" + age + ".jsa")), FileTime.fromMillis((20 - age) * 1000L));
        }

        make("touch draft.jsa");

        assertThat(cache.toFile().list()).hasSize(12).contains("report-1.jsa").doesNotContain("run-12.jsa");
    }

    private void make(String javaScript) throws IOException, InterruptedException {
        Path java = Files.writeString(tools.resolve("java"), "#!/bin/sh\n" + javaScript + "\n");
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
        Path draft = Files.createDirectory(cache.resolve("report-1.jsa.latest"));
        new ProcessBuilder("bash", "src/dist/libexec/make-class-archive.sh", draft.toString(), java.toString(), "lib")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .waitFor();
    }
}
