package dev.bobbin.node.daemon;

import static dev.bobbin.node.port.LocalResource.Type.ARCHIVE;
import static dev.bobbin.node.port.LocalResource.Type.FILE;
import static dev.bobbin.node.port.LocalResource.Type.PATTERN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.LocalResource.Visibility;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocalisationTest extends NodeFixture {
    private Path text(String name, String content) throws IOException {
        return Files.writeString(home.resolve(name), content);
    }

    private static LocalResource file(Path source, Visibility visibility) {
        return new LocalResource(source.toUri(), 0, FILE, visibility, "");
    }

    /** Each entry holds its own name. */
    private Path zip(String name, String... entries) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(home.resolve(name)))) {
            for (String entry : entries) {
                zip.putNextEntry(new ZipEntry(entry));
                zip.write(entry.getBytes(UTF_8));
            }
        }
        return home.resolve(name);
    }

    /** "a>b" is a symbolic link, "a=b" a hard one, and anything else an entry that holds its own name. */
    private Path tar(String name, String... entries) throws IOException {
        OutputStream file = Files.newOutputStream(home.resolve(name));
        try (TarArchiveOutputStream tar =
                new TarArchiveOutputStream(name.endsWith(".tar") ? file : new GZIPOutputStream(file))) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (String text : entries) {
                String[] sides = text.split("[>=]");
                byte kind = text.contains(">")
                        ? TarConstants.LF_SYMLINK
                        : text.contains("=") ? TarConstants.LF_LINK : TarConstants.LF_NORMAL;
                TarArchiveEntry entry = new TarArchiveEntry(sides[0], kind, true);
                byte[] content = sides.length == 2 || text.endsWith("/") ? new byte[0] : text.getBytes(UTF_8);
                entry.setLinkName(sides.length == 2 ? sides[1] : "");
                entry.setSize(content.length);
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        }
        return home.resolve(name);
    }

    @ParameterizedTest
    @CsvSource({
        "PUBLIC, filecache, 555, 1",
        "PRIVATE, usercache/ada/filecache, 500, 2",
        "APPLICATION, usercache/ada/filecache/application_1700000000000_0001, 500, 3"
    })
    void sharesACopyAsFarAsItsVisibilityReaches(Visibility visibility, String folder, String mode, int fetches)
            throws Exception {
        startNode();
        LocalResource tool = file(text("tool", "echo ran"), visibility);
        String script = "bin/x; stat -Lc %a bin/x; readlink bin/x; echo ${LOCALIZATION_COUNTERS%,*}";

        String first = output(Job.script(script).file("bin/x", tool));
        Path copy = FileTrees.list(local().resolve(folder)).get(0);
        String expected = "ran\n" + mode + "\n" + copy + "/tool\n";
        assertThat(first).isEqualTo(expected + "8,0,1,0");
        assertThat(output(Job.script(script).file("bin/x", tool))).isEqualTo(expected + "0,8,0,1");
        output(Job.script(script).file("bin/x", tool).of("ada", 2));
        output(Job.script(script).file("bin/x", tool).of("bob", 3));

        assertThat(ports.fetches).hasSize(fetches);
    }

    @Test
    void sharesADownloadEvenIfItsFirstContainerIsStopped() throws Exception {
        startNode();
        ports.fetchGate = new CountDownLatch(1);
        Job job = Job.script("cat data").file("data", text("data", "content"), FILE);
        ContainerId first = start(job);
        await().until(() -> ports.fetches.size() == 1);
        // Once its other file is being fetched, this container holds both.
        ContainerId second = start(
                Job.script("cat data").file("data", home.resolve("data"), FILE).file("later", text("later", ""), FILE));
        await().until(() -> ports.fetches.size() == 2);

        ports.manager.stop(first, new Exit(ExitStatus.STOPPED_BY_MASTER, ""));
        assertThat(exitOf(first).status()).isEqualTo(ExitStatus.STOPPED_BY_MASTER);
        ports.fetchGate.countDown();

        assertThat(exitOf(second).status()).isZero();
        assertThat(stdout(second)).isEqualTo("content");
        assertThat(ports.fetches).hasSize(2);
    }

    @Test
    void abandonsADownloadThatNobodyWants() throws Exception {
        startNode();
        ports.fetchGate = new CountDownLatch(1);
        ContainerId id = start(Job.script("true").file("data", text("data", ""), FILE));
        await().until(() -> ports.fetches.size() == 1);
        ports.manager.stop(id, new Exit(ExitStatus.STOPPED_BY_MASTER, ""));

        await().until(() -> ports.events.contains("fetch interrupted"));
        await().untilAsserted(() -> assertThat(local().resolve("usercache/ada/filecache/" + Job.APPLICATION))
                .isEmptyDirectory());
    }

    @Test
    void namesAFileThatFailsAndTriesItAfreshNextTime() throws Exception {
        startNode();
        Job job = Job.script("cat data").file("data", home.resolve("late"), FILE);
        Exit exit = run(job);
        assertThat(exit.status()).isEqualTo(ExitStatus.NONE);
        assertThat(exit.diagnostics())
                .contains("Cannot localise " + home.resolve("late").toUri(), "does not exist");

        text("late", "here");
        assertThat(output(job)).isEqualTo("here");
    }

    @Test
    void fetchesACopyAgainThatHasVanished() throws Exception {
        startNode();
        Job job = Job.script("cat data").file("data", file(text("data", "here"), Visibility.PUBLIC));
        output(job);
        FileTrees.delete(local().resolve("filecache"));
        assertThat(output(job)).isEqualTo("here");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.zip", "a.JAR", "a.tar", "a.tar.gz", "a.tgz"})
    void unpacksBySuffix(String name) throws Exception {
        startNode();
        Path archive =
                name.contains(".t") ? tar(name, "./", "./top", "deep/er/file") : zip(name, "./top", "deep/er/file");
        assertThat(output(Job.script("cat x/top x/deep/er/file").file("x", archive, ARCHIVE)))
                .isEqualTo("./topdeep/er/file");
    }

    @Test
    void copiesAnArchiveOfAnotherSuffixAndAZipThatIsAFile() throws Exception {
        startNode();
        assertThat(output(Job.script("test -f zip && cat x")
                        .file("x", text("a.7z", "as is"), ARCHIVE)
                        .file("zip", zip("a.zip", "e"), FILE)))
                .isEqualTo("as is");
    }

    @Test
    void unpacksWhatMatchesAPatternAndKeepsTheJar() throws Exception {
        startNode();
        Path jar = zip("job.jar", "lib/a.jar", "classes/B.class", "Main.class");
        LocalResource resource =
                new LocalResource(jar.toUri(), 0, PATTERN, Visibility.APPLICATION, "(?:classes/|lib/).*");
        assertThat(output(Job.script("find job.jar/ -type f | sort").file("job.jar", resource))
                        .lines())
                .containsExactly("job.jar/classes/B.class", "job.jar/job.jar", "job.jar/lib/a.jar");
    }

    @Test
    void keepsTheLinksOfAPackedEnvironment() throws Exception {
        startNode();
        Path outside = FileTrees.permit(text("python", "system"), "rw-r--r--");
        Path archive = tar("env.tgz", "lib", "bin/python>" + outside, "bin/soft>../lib", "hard=lib", "lib=lib");

        assertThat(output(Job.script("cat env/bin/python env/bin/soft env/hard").file("env", archive, ARCHIVE)))
                .isEqualTo("systemliblib");
        finishApplication();
        await().until(() -> !Files.exists(applicationDirectory()));
        assertThat(outside).hasContent("system");
        assertThat(Files.isExecutable(outside)).isFalse();
    }

    @Test
    void linksEachEntryOfAWildcardDirectory() throws Exception {
        startNode();
        Path jars = Files.createDirectory(home.resolve("jars"));
        text("jars/a.jar", "a");
        text("jars/b.jar", "b");
        assertThat(output(Job.script("cat a.jar b.jar").file("libjars/*", jars, FILE)))
                .isEqualTo("ab");
    }

    @ParameterizedTest
    @CsvSource({
        "a.zip, ../escaped, leads outside",
        "a.zip, /../escaped, leads outside",
        "a.zip, ..\\escaped, leads outside",
        "a.tar, x/../../escaped, leads outside",
        "a.tar, /../escaped, leads outside",
        "a.tar, up>.. up/escaped, leads through 'up'",
        "a.tar, here>. up>here/.. up/escaped, leads through 'up'",
        "a.tar, door>OUT door/escaped, leads through 'door'",
        "a.tar, door>OUT stolen=door/secret, leads through 'door'",
        "a.tar, stolen=OUT/secret, is no earlier entry"
    })
    void letsNoEntryOutOfItsFolder(String name, String entries, String cause) throws Exception {
        startNode();
        Path outside = Files.createDirectory(home.resolve("outside"));
        Path secret = text("outside/secret", "secret");
        String[] named = entries.replace("OUT", outside.toString()).split(" ");

        Exit exit =
                run(Job.script("true").file("x", name.endsWith("zip") ? zip(name, named) : tar(name, named), ARCHIVE));

        assertThat(exit.diagnostics()).contains(cause);
        assertThat(FileTrees.list(outside)).containsExactly(secret);
        assertThat(local().resolve("usercache/ada/filecache/" + Job.APPLICATION))
                .isEmptyDirectory();
    }

    @Test
    void replacesALinkRatherThanWriteThroughIt() throws Exception {
        startNode();
        Path secret = text("secret", "secret");
        assertThat(output(Job.script("cat x/name").file("x", tar("a.tar", "name>" + secret, "name"), ARCHIVE)))
                .isEqualTo("name");
        assertThat(secret).hasContent("secret");
    }

    @ParameterizedTest
    @CsvSource({
        "../escaped, leads outside",
        "OUT/escaped, leads outside",
        "env/inside, leads through 'env'",
        "container_tokens, is in the way"
    })
    void letsNoLinkOutOfTheWorkingDirectory(String name, String cause) throws Exception {
        startNode();
        Job job = Job.script("true")
                .file("env", zip("env.zip", "e"), ARCHIVE)
                .file(name.replace("OUT", home.toString()), text("data", ""), FILE);
        assertThat(run(job).diagnostics()).contains(cause);
    }

    @Test
    void trimsTheLeastRecentlyUsedOfWhatNobodyHolds() throws Exception {
        startNode(NM + "localizer.cache.target-size-mb=1", NM + "localizer.cache.cleanup.interval-ms=20");
        String content = "x".repeat(300_000);
        awaitReady(start(
                Job.script("echo ready; sleep 100").file("f", file(text("held", content), Visibility.PUBLIC))));
        Job reused = Job.script("true").file("f", file(text("reused", content), Visibility.PUBLIC));
        output(reused);
        output(Job.script("true").file("f", file(text("stale", content), Visibility.PUBLIC)));
        output(reused);
        output(Job.script("true").file("f", file(text("new", content), Visibility.PUBLIC)));

        await().untilAsserted(() -> assertThat(FileTrees.list(local().resolve("filecache")))
                .flatMap(FileTrees::list)
                .map(copy -> copy.getFileName().toString())
                .containsExactly("held", "reused", "new"));
    }
}
