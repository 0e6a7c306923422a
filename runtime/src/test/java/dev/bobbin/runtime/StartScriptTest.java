package dev.bobbin.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs {@code bin/bobbin} with a {@code java} that prints what it was given, and lets the real one judge options. */
class StartScriptTest {
    @TempDir
    private Path folder;

    private Path script = Path.of("src/dist/bin/bobbin").toAbsolutePath();
    private Path conf;
    private Path java17;
    private Path java8;
    private final Map<String, String> environment = new HashMap<>();

    private record Start(int status, List<String> lines, String errors) {
        List<String> arguments() {
            return valuesOf("argument");
        }

        String variable(String name) {
            return String.join("", valuesOf(name));
        }

        private List<String> valuesOf(String name) {
            return lines.stream()
                    .filter(line -> line.startsWith(name + "="))
                    .map(line -> line.substring(name.length() + 1))
                    .toList();
        }
    }

    @BeforeEach
    void install() throws IOException {
        conf = Files.createDirectories(folder.resolve("a site/etc/hadoop"));
        java17 = java("17.0.9");
        java8 = java("1.8.0_402");
        environment.put("HOME", folder.toString());
        environment.put("PATH", java17 + "/bin:/usr/bin:/bin");
    }

    private Path java(String version) throws IOException {
        Path home = folder.resolve("java-" + version);
        Path program = write(home.resolve("bin/java"), """
                #!/bin/bash
                [[ ${*: -1} != -version ]] || exec '%s/bin/java' "$@"
                echo "program=$0"; printf 'argument=%%s\\n' "$@"; env
                """.formatted(System.getProperty("java.home")));
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
        write(home.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
        return home;
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private Start start(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("bash", script.toString()));
        command.addAll(List.of(arguments));
        Path errors = folder.resolve("errors");
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectError(errors.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        List<String> lines = process.inputReader().lines().toList();
        return new Start(process.waitFor(), lines, Files.readString(errors));
    }

    private Start startNode() throws IOException, InterruptedException {
        return start("nodemanager", "--conf", conf.toString());
    }

    @Test
    void withoutTheSitesFilesNothingIsAdded() throws Exception {
        Start node = startNode();

        assertThat(node.errors()).isEmpty();
        assertThat(node.variable("JAVA_HOME")).isEqualTo(java17.toString());
        assertThat(node.lines()).noneMatch(line -> line.matches("HADOOP_\\w*HOME=.*|argument=-Xmx.*"));
        assertThat(node.variable("BOBBIN_HADOOP_CLASSPATH")).isEmpty();
    }

    @Test
    void aSiteOnJava8KeepsItForContainers() throws Exception {
        write(conf.resolve("hadoop-env.sh"), "JAVA_HOME=" + java8);

        Start node = startNode();
        assertThat(node.variable("program")).isEqualTo(java17 + "/bin/java");
        assertThat(node.variable("JAVA_HOME")).isEqualTo(java8.toString());

        environment.put("PATH", java8 + "/bin:/usr/bin:/bin");
        Start refused = startNode();
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.errors()).contains(java8 + " is older than Java 17. Set BOBBIN_JAVA_HOME");

        environment.put("BOBBIN_JAVA_HOME", java17.toString());
        assertThat(startNode().variable("program")).isEqualTo(java17 + "/bin/java");
    }

    @Test
    void anUnpackedHadoopIsFoundAboveItsConfiguration() throws Exception {
        Path home = conf.getParent().getParent();
        Files.createDirectories(home.resolve("share/hadoop/common"));
        write(conf.resolve("hadoop-env.sh"), """
                export HADOOP_OPTIONAL_TOOLS=hadoop-aws
                export HADOOP_CLASSPATH="$HADOOP_CLASSPATH:/opt/gcs/*"
                """);

        Start node = start("nodemanager", "--conf=a site/etc/hadoop");

        for (String part : List.of("", "_COMMON", "_HDFS", "_YARN", "_MAPRED")) {
            assertThat(node.variable("HADOOP" + part + "_HOME")).isEqualTo(home.toString());
        }
        assertThat(node.variable("HADOOP_CONF_DIR")).isEqualTo(conf.toString());
        assertThat(node.variable("BOBBIN_HADOOP_CLASSPATH"))
                .startsWith(home + "/share/hadoop/common/lib/*:" + home + "/share/hadoop/common/*:")
                .endsWith(home + "/share/hadoop/tools/lib/*::/opt/gcs/*");
    }

    @Test
    void aVendorsLayoutAndYarnsOwnFileHaveTheirSay() throws Exception {
        Path home = folder.resolve("lib/hadoop");
        write(home.resolve("libexec/hadoop-layout.sh"), "HADOOP_COMMON_DIR=.\nHADOOP_YARN_HOME=/lib/yarn\nYARN_DIR=.");
        write(conf.resolve("hadoop-env.sh"), "export HADOOP_HOME=" + home + " HADOOP_LOG_DIR=/log/all");
        write(
                conf.resolve("yarn-env.sh"),
                "YARN_LOG_DIR=/log/yarn HADOOP_CLASSPATH=/own.jar HADOOP_USER_CLASSPATH_FIRST=1");
        environment.put("HADOOP_CONF_DIR", conf.toString());

        Start node = start("nodemanager");

        assertThat(node.variable("HADOOP_YARN_HOME")).isEqualTo("/lib/yarn");
        assertThat(node.variable("HADOOP_LOG_DIR")).isEqualTo("/log/yarn");
        assertThat(node.variable("BOBBIN_HADOOP_CLASSPATH"))
                .startsWith("/own.jar:")
                .contains(home + "/./*")
                .endsWith("/lib/yarn/./*");
    }

    @Test
    void aDaemonTakesItsOptionsButForThoseThatJavaRefuses() throws Exception {
        write(conf.resolve("hadoop-env.sh"), """
                HADOOP_HEAPSIZE_MAX=1g
                HADOOP_OPTS="-Dall=* -XX:+UseConcMarkSweepGC -Djava.ext.dirs=/ext"
                """);
        write(conf.resolve("yarn-env.sh"), """
                YARN_NODEMANAGER_HEAPSIZE=2048
                YARN_NODEMANAGER_OPTS="-XX:+UseSerialGC --add-opens java.base/java.net=ALL-UNNAMED -javaagent:jmx.jar=1"
                YARN_RESOURCEMANAGER_OPTS=-Dmanager
                IFS=
                """);
        environment.put("BOBBIN_OPTS", "-Xmx3g");

        Start node = startNode();

        assertThat(node.arguments())
                .containsSequence(
                        "-Xmx2048m",
                        "-Dall=*",
                        "-XX:+UseSerialGC",
                        "--add-opens=java.base/java.net=ALL-UNNAMED",
                        "-javaagent:jmx.jar=1",
                        "-Xmx3g",
                        "-cp");
        assertThat(node.errors()).contains("-XX:+UseConcMarkSweepGC of Hadoop's daemon is left out", "-Djava.ext.dirs");
        assertThat(start("apps", "--conf", conf.toString()).arguments())
                .contains("-XX:TieredStopAtLevel=1")
                .containsSequence("-Dall=*", "-Xmx3g");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            resourcemanager |                      |                    |                    | -XX:+UseG1GC
            nodemanager     |                      |                    |                    | -XX:+UseSerialGC
            nodemanager     | -Xms1g -Xmx1g        |                    |                    | -XX:+UseSerialGC
            resourcemanager | -XX:+UseParallelGC   |                    |                    | -XX:+UseParallelGC
            resourcemanager | -XX:+UseParallelGC   | -XX:+UseZGC        |                    | -XX:+UseZGC
            resourcemanager | -XX:+UseConcMarkSweepGC |                 |                    | -XX:+UseG1GC
            resourcemanager |                      |                    | -XX:+UseParallelGC |
            nodemanager     | -XX:G1HeapRegionSize=4m |                 |                    |
            apps            |                      | -XX:+UseG1GC       |                    | -XX:+UseG1GC
            """)
    void aCollectorThatIsNamedOrTunedWins(String command, String site, String own, String java, String collector)
            throws Exception {
        environment.put("YARN_OPTS", Objects.toString(site, ""));
        environment.put("BOBBIN_OPTS", Objects.toString(own, ""));
        environment.put("JAVA_TOOL_OPTIONS", Objects.toString(java, ""));

        List<String> arguments = start(command, "--conf", conf.toString()).arguments();

        assertThat(arguments.stream().filter(word -> word.matches("-XX:\\+Use\\w+GC")))
                .containsExactlyElementsOf(Stream.ofNullable(collector).toList());
        assertThat(arguments.contains("-Xmn24m")).isEqualTo(command.equals("nodemanager") && site == null);
    }

    @ParameterizedTest
    @CsvSource({"-Xmx8g,true", "-Xmn1g,false", "-XX:NewRatio=3,false", "-XX:MaxNewSize=16m,false"})
    void aYoungGenerationThatIsSizedWins(String site, boolean hasOurs) throws Exception {
        environment.put("YARN_OPTS", site);

        List<String> arguments =
                start("resourcemanager", "--conf", conf.toString()).arguments();

        assertThat(arguments).contains(site, "-XX:+UseG1GC");
        assertThat(arguments.contains("-XX:NewSize=32m")).isEqualTo(hasOurs);
    }

    /** Java reads these two before the command line, where ours would win. */
    @ParameterizedTest
    @CsvSource({
        "JAVA_TOOL_OPTIONS,-Xmx8g,true",
        "JAVA_TOOL_OPTIONS,-XX:MaxTenuringThreshold=8,false",
        "JDK_JAVA_OPTIONS,-XX:+NeverTenure,false"
    })
    void aTenuringThresholdThatIsSetWins(String variable, String site, boolean hasOurs) throws Exception {
        environment.put(variable, site);

        List<String> arguments =
                start("resourcemanager", "--conf", conf.toString()).arguments();

        assertThat(arguments).contains("-XX:+UseG1GC");
        assertThat(arguments.contains("-XX:MaxTenuringThreshold=1")).isEqualTo(hasOurs);
    }

    @ParameterizedTest
    @CsvSource({
        "JAVA_TOOL_OPTIONS,nodemanager,-XX:-ExitOnOutOfMemoryError,-XX:+ExitOnOutOfMemoryError",
        "JDK_JAVA_OPTIONS,resourcemanager,-XX:MetaspaceSize=256m,-XX:MetaspaceSize=96m",
        "JAVA_TOOL_OPTIONS,apps,-XX:TieredStopAtLevel=4,-XX:TieredStopAtLevel=1"
    })
    void noDefaultOverridesJavasOwnVariables(String variable, String command, String site, String ours)
            throws Exception {
        assertThat(start(command, "--conf", conf.toString()).arguments()).contains(ours);

        environment.put(variable, site);

        assertThat(start(command, "--conf", conf.toString()).arguments()).doesNotContain(ours);
    }

    /** Has the script run from an installation with jars, and returns the archive that a first start asks for. */
    private Path firstArchive() throws IOException, InterruptedException {
        Path home = folder.resolve("bobbin");
        new ProcessBuilder("cp", "-r", "src/dist", home.toString()).start().waitFor();
        script = home.resolve("bin/bobbin");
        write(home.resolve("lib/launcher.jar"), "");
        write(home.resolve("bundles/cli.jar"), "");
        write(java17.resolve("lib/modules"), "");
        String draft = option(start("apps"), "-Dbobbin.archive.draft=").orElseThrow();
        return Path.of(draft.substring(0, draft.lastIndexOf('.')));
    }

    private static Optional<String> option(Start start, String prefix) {
        assertThat(start.errors()).isEmpty();
        return start.arguments().stream()
                .filter(word -> word.startsWith(prefix))
                .map(word -> word.substring(prefix.length()))
                .findAny();
    }

    private Optional<String> archiveOf(String... arguments) throws IOException, InterruptedException {
        return option(start(arguments), "-XX:SharedArchiveFile=");
    }

    @Test
    void anArchiveServesOneKindOfCommandUntilItsJarsItsJavaOrItsHeapChange() throws Exception {
        Path archive = write(firstArchive(), "");
        assertThat(archiveOf("nodes")).contains(archive.toString());
        assertThat(archiveOf("run")).isEmpty();

        for (String options : List.of("-Xmx40g", "-Xshare:auto")) {
            environment.put("BOBBIN_OPTS", options);
            assertThat(archiveOf("apps")).as(options).isEmpty();
        }
        environment.remove("BOBBIN_OPTS");
        for (Path file : List.of(folder.resolve("bobbin/bundles/cli.jar"), java17.resolve("lib/modules"))) {
            FileTime date = Files.getLastModifiedTime(file);
            Path upgrade = Files.setLastModifiedTime(write(folder.resolve("upgrade"), ""), date);
            Files.move(upgrade, file, StandardCopyOption.REPLACE_EXISTING);

            String draft = option(start("apps"), "-Dbobbin.archive.draft=").orElseThrow();
            write(Path.of(draft.substring(0, draft.lastIndexOf('.'))), "");
        }
    }

    @Test
    void anArchiveThatOthersCouldHaveWrittenIsNeitherUsedNorMade() throws Exception {
        Path archive = write(firstArchive(), "");
        for (Path shared : List.of(archive.getParent(), folder.resolve(".cache"), folder)) {
            for (String mode : List.of("rwxrwx---", "rwx---rwx")) {
                Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString(mode));
                assertThat(start("apps").arguments()).as("%s", shared).noneMatch(word -> word.contains(".jsa"));
            }
            Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxr-xr-x"));
            assertThat(archiveOf("apps")).isPresent();
        }
    }

    @Test
    void aCommandRunsWithoutACacheAndDoesNotRepeatAFailedArchive() throws Exception {
        write(Path.of(firstArchive() + ".failed"), "");
        assertThat(option(start("apps"), "-Dbobbin.archive.draft=")).isEmpty();

        environment.put("XDG_CACHE_HOME", write(folder.resolve("a file"), "").toString());
        assertThat(option(start("apps"), "-Dbobbin.launch=")).contains("plain");
    }

    @Test
    void aCarelessFileDisturbsNeitherTheCommandNorItsOutput() throws Exception {
        write(
                conf.resolve("hadoop-env.sh"),
                "echo argument=noise $UNSET; cd /; false; set -- other; export KEPT=1\nif");
        write(conf.resolve("shellprofile.d/more.sh"), "");

        Start check = start("check", "--conf", "a site/etc/hadoop");

        assertThat(check.arguments())
                .endsWith("check", "--conf", "a site/etc/hadoop")
                .doesNotContain("noise");
        assertThat(check.variable("PWD")).isEqualTo(folder.toString());
        assertThat(check.variable("KEPT")).isEqualTo("1");
        assertThat(check.errors()).contains("hadoop-env.sh: line", "Set HADOOP_HOME", "more.sh is not read");
    }

    @Test
    void anOptionIsJudgedWithThoseBeforeIt() throws Exception {
        write(
                conf.resolve("yarn-env.sh"),
                "YARN_OPTS='-XX:+PrintInlining -XX:+UnlockExperimentalVMOptions -XX:G1NewSizePercent=9'");

        assertThat(startNode().arguments())
                .doesNotContain("-XX:+PrintInlining")
                .containsSequence("-XX:+UnlockExperimentalVMOptions", "-XX:G1NewSizePercent=9");
    }

    @Test
    void aFileSavedOnWindowsMeansTheSame() throws Exception {
        write(
                conf.resolve("hadoop-env.sh"),
                "\ufeffexport FIRST=1\r\nif true; then\r\n  HADOOP_HEAPSIZE=512\r\nfi\r\n");
        write(conf.resolve("yarn-env.sh"), "export OWN=$BASH_SOURCE");

        Start node = startNode();

        assertThat(node.arguments()).contains("-Xmx512m");
        assertThat(node.variable("FIRST")).isEqualTo("1");
        assertThat(node.variable("OWN")).isEqualTo(conf + "/yarn-env.sh");
    }

    @Test
    void aFileThatEndsTheShellIsNamed() throws Exception {
        for (String text : List.of("exit 0", "set -e; false", "set -u; echo $UNSET")) {
            write(conf.resolve("yarn-env.sh"), text);

            Start node = startNode();

            assertThat(node.status()).as(text).isEqualTo(1);
            assertThat(node.errors()).as(text).contains("yarn-env.sh has ended the command");
        }
    }

    @Test
    void aDaemonWarnsOfAJavaThatIsNotThere() throws Exception {
        write(conf.resolve("hadoop-env.sh"), "JAVA_HOME=" + folder.resolve("gone"));

        assertThat(startNode().errors()).contains("gone, which has no bin/java");
    }

    @Test
    void theDistributionsOwnDirectoryIsReadUnlessThereIsALocalCluster() throws Exception {
        assertThat(start("apps").variable("HADOOP_CONF_DIR")).endsWith("src/dist/conf");

        Files.createDirectories(folder.resolve(".bobbin/local/conf"));
        assertThat(start("apps").variable("HADOOP_CONF_DIR")).isEmpty();
    }

    @Test
    void theOptionOfAUsersCommandNamesNoConfiguration() throws Exception {
        write(conf.resolve("hadoop-env.sh"), "export READ=1");

        assertThat(start("run", "--", "tool", "--conf", conf.toString()).variable("READ"))
                .isEmpty();
        assertThat(start("run", "-n", "2", "tool", "--conf", conf.toString()).variable("READ"))
                .isEmpty();
        assertThat(start("run", "--flag", "tool", "--conf", conf.toString()).variable("HADOOP_CONF_DIR"))
                .isEmpty();
        assertThat(start("run", "-n", "2", "--conf", conf.toString(), "tool").variable("READ"))
                .isEqualTo("1");
    }
}
