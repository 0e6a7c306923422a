package dev.bobbin.testkit.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProjectBuildsTest {
    private static final String PACKAGE =
            "mkdir -p target; touch -d 2001-01-01 target/old.jar; touch target/new.jar target/new-sources.jar";

    @TempDir
    Path project;

    private Path source;

    @BeforeEach
    void writeProject() throws IOException {
        Files.createFile(project.resolve("pom.xml"));
        source = Files.createFile(
                Files.createDirectories(project.resolve("src/main")).resolve("Plugin.java"));
    }

    private ProjectBuilds builtBy(String script) {
        return new ProjectBuilds(project, List.of("sh", "-c", script));
    }

    @Test
    void onlyAChangeOfTheSourcesCallsForAnotherBuild() throws Exception {
        ProjectBuilds builds = builtBy(PACKAGE);
        assertThat(builds.hasChanged()).isTrue();
        assertThat(builds.build()).isEqualTo(project.resolve("target/new.jar"));

        Files.createFile(source.resolveSibling(".Plugin.java.swp"));
        Files.createFile(source.resolveSibling("Plugin.java~"));
        assertThat(builds.hasChanged()).isFalse();

        Files.setLastModifiedTime(source, FileTime.fromMillis(1000));
        assertThat(builds.hasChanged()).isTrue();

        builds.build();
        Files.delete(source);
        assertThat(builds.hasChanged()).isTrue();
    }

    @Test
    void anEditDuringABuildIsNotMissed() throws Exception {
        ProjectBuilds builds = builtBy("touch src/main/Other.java; " + PACKAGE);
        builds.build();

        assertThat(builds.hasChanged()).isTrue();
    }

    @Test
    void aFailedBuildGivesItsOutputAndNoEarlierJarAndIsNotRepeated() {
        ProjectBuilds builds = builtBy(PACKAGE + "; echo missing semicolon >&2; exit 1");

        assertThatThrownBy(builds::build)
                .isInstanceOf(IOException.class)
                .hasMessage("The build failed:\nmissing semicolon");
        assertThat(builds.hasChanged()).isFalse();
    }

    @Test
    void whatNoEditCanMendEndsTheCommand() {
        assertThatThrownBy(() -> new ProjectBuilds(project.resolve("src")))
                .isInstanceOf(ProjectException.class)
                .hasMessageContaining("has no pom.xml");
        assertThatThrownBy(new ProjectBuilds(project, List.of("no-such-maven"))::build)
                .isInstanceOf(ProjectException.class)
                .hasMessageContaining("Install Maven");
    }
}
