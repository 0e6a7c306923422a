package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.jobs.SpinningScheduler;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.PluginProject;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Stock;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code plugin new}, {@code verify} and {@code watch}. The scheduler's template is tried by {@link PluginGuideIT}. */
@ExtendWith(Rig.class)
class PluginAuthorsIT {
    @Test
    void eachTemplateBuildsOutsideTheCheckoutAndConforms(@TempDir Path elsewhere) {
        List<PluginProject> projects = List.of(
                PluginProject.in(elsewhere.resolve("calculator"), "calculator"),
                PluginProject.in(elsewhere.resolve("eager"), "placement"),
                PluginProject.in(elsewhere.resolve("3rd.best"), "ranker"),
                PluginProject.in(elsewhere.resolve("house-rules"), "admission"),
                PluginProject.in(elsewhere.resolve("Acme widgets"), "device"));

        // One Maven builds them all, which saves time. None of them knows of this file.
        Disk.write(elsewhere.resolve("pom.xml"), """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>all</groupId><artifactId>all</artifactId><version>1</version><packaging>pom</packaging>
                  <modules>%s</modules>
                </project>
                """.formatted(projects.stream()
                .map(project -> "<module>" + project.folder().getFileName() + "</module>")
                .collect(Collectors.joining())));
        Program build =
                PluginProject.maven(elsewhere).args("package", "-DforkCount=0").succeeds();
        JsonNode verified = verify(projects.stream().map(PluginProject::jar).toList());

        assertThat(build.stdout()
                        .lines()
                        .filter(line -> line.endsWith("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0")))
                .hasSameSizeAs(projects);
        assertThat(verified.findValuesAsText("name"))
                .containsExactly("calculator", "eager", "3rd.best", "house-rules", "Acme-widgets");
        assertThat(verified.findValuesAsText("result")).containsOnly("PASSED");
    }

    @Soak
    @Test
    void watchSwapsToEachEditThatBuilds() throws Exception {
        PluginProject project = PluginProject.create("ranker", "edited");
        Cluster cluster = Cluster.localOf(1);
        Program watch = PluginProject.withOfflineMaven(cluster.bobbin("plugin watch"))
                .env("MAVEN_OPTS", String.join(" ", Stock.QUICK_JVM) + " -Dmaven.test.skip")
                .args(project.folder())
                .start();
        watch.awaitWhileAlive("the first swap", () -> watch.stderr().contains("Waiting for an edit"));
        String first = rankerVersion(cluster);

        project.edit("package ", "pack age ");
        watch.awaitWhileAlive("a failed build", () -> watch.stderr().contains("The build failed"));

        assertThat(watch.stderr()).contains(project.source().getFileName().toString());
        assertThat(rankerVersion(cluster)).isEqualTo(first);

        project.edit("pack age ", "package ");
        watch.awaitWhileAlive("a higher version", () -> rankerVersion(cluster).compareTo(first) > 0);

        watch.terminate();
        watch.exits(0);
    }

    private static String rankerVersion(Cluster cluster) throws Exception {
        return new Admin(cluster)
                .list("plugins").stream()
                        .filter(plugin -> plugin.get("name").asText().equals("edited")
                                && plugin.get("inForce").asBoolean())
                        .findAny()
                        .orElseThrow()
                        .get("version")
                        .asText();
    }

    @Test
    void everyPluginOfOursConforms() {
        List<Path> jars = Disk.list(Workspace.CHECKOUT).stream()
                .filter(group -> group.getFileName().toString().startsWith("plugins-"))
                .flatMap(group -> Disk.list(group).stream())
                .filter(module -> Files.exists(module.resolve("pom.xml")))
                .map(PluginAuthorsIT::jarOf)
                .toList();

        JsonNode verified = verify(jars);

        assertThat(verified.size()).isGreaterThanOrEqualTo(jars.size());
        assertThat(verified.findValuesAsText("name")).contains("capacity", "fair", "dominant", "spread");
        assertThat(verified.findValuesAsText("result")).contains("PASSED").doesNotContain("FAILED");
    }

    private static Path jarOf(Path module) {
        String end = "-" + System.getProperty("bobbin.version") + ".jar";
        return Disk.list(module.resolve("target")).stream()
                .filter(file -> file.getFileName().toString().endsWith(end))
                .findFirst()
                .orElseThrow();
    }

    private static JsonNode verify(List<Path> jars) {
        return Distribution.bobbin("plugin verify")
                .args("--json")
                .args(jars)
                .succeeds()
                .json();
    }

    @Test
    void aBadPluginFailsWithItsCause() {
        Program verify = Distribution.bobbin("plugin verify")
                .args(SpinningScheduler.bundle())
                .exits(1);

        assertThat(verify.stdout())
                .containsSubsequence(
                        "spinner",
                        "FAILED",
                        "It imports dev.bobbin.config, which",
                        "FAILED",
                        "propose spins",
                        "SpinningScheduler.java");
    }

    @Test
    void mistakesGetOneMessageAndOverwriteNothing(@TempDir Path folder) {
        Path notes = Disk.write(folder.resolve("pom.xml"), "mine");

        assertThat(Distribution.bobbin("plugin new")
                        .args("ranker", folder)
                        .exits(1)
                        .stderr())
                .hasLineCount(1)
                .contains("is not empty");
        assertThat(Distribution.bobbin("plugin verify").args(notes).exits(1).stderr())
                .hasLineCount(1)
                .contains(notes.toString(), "jar");
        assertThat(Disk.list(folder)).containsExactly(notes);
        assertThat(notes).hasContent("mine");
    }
}
