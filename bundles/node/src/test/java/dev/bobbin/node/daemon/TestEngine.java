package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Docker engine of the tests' own, with its own network, folders, socket and cgroups, and one image. */
final class TestEngine {
    static final String IMAGE = "local/shell";

    private final Path folder;
    private final String cgroup = "bobbin-test-" + UUID.randomUUID();
    private final Process daemon;

    TestEngine(Path folder) throws IOException {
        this.folder = folder;
        // Version 20 would otherwise write a key to /etc/docker.
        Path configuration = Files.writeString(
                folder.resolve("daemon.json"),
                Host.run("dockerd", "--version").contains("version 20.")
                        ? "{\"deprecated-key-path\": \"" + folder.resolve("key.json") + "\"}"
                        : "{}");
        daemon = new ProcessBuilder(
                        "unshare",
                        "--net",
                        "--mount",
                        "sh",
                        "-c",
                        "mount -t tmpfs none /run && mount -t tmpfs none /opt && exec timeout 600 dockerd \"$@\"",
                        "sh",
                        "--config-file=" + configuration,
                        "--host=" + host(),
                        "--data-root=" + folder.resolve("data"),
                        "--cgroup-parent=" + cgroup,
                        "--exec-opt=native.cgroupdriver=cgroupfs",
                        "--storage-driver=vfs",
                        "--bridge=none",
                        "--iptables=false")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    static boolean isInstalled() {
        return Arrays.stream(System.getenv("PATH").split(":"))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, "dockerd")));
    }

    /** Waits for the engine, and makes the image from this machine's bash. */
    void prepare() throws IOException {
        NodeFixture.await()
                .ignoreExceptions()
                .until(() -> !daemon.isAlive() || !docker("version").isEmpty());
        assertThat(daemon.isAlive()).as(Files.readString(folder.resolve("log"))).isTrue();
        List<Object> tar = new ArrayList<>(List.of("tar", "-chf", folder.resolve("image.tar"), "--no-recursion"));
        Stream<String> programs = Stream.of("/bin/bash", "/bin/cat", "/bin/sleep");
        Stream<String> libraries = Pattern.compile("(/\\S+) \\(0x")
                .matcher(Host.run("ldd", "/bin/bash"))
                .results()
                .map(library -> library.group(1));
        // With their folders, which Docker would otherwise make for root alone.
        Stream.concat(programs, libraries)
                .flatMap(file -> Stream.iterate(Path.of(file), Objects::nonNull, Path::getParent))
                .distinct()
                .sorted()
                .forEach(tar::add);
        Host.run(tar.toArray());
        docker("import", "--change=ENV JAVA_HOME=/the/images", folder.resolve("image.tar"), IMAGE);
    }

    String host() {
        return "unix://" + folder.resolve("socket");
    }

    String docker(Object... arguments) throws IOException {
        return Host.run(Stream.concat(Stream.of("docker", "--host=" + host()), Stream.of(arguments))
                .toArray());
    }

    void stop() throws IOException, InterruptedException {
        daemon.destroy();
        assertThat(daemon.waitFor(60, TimeUnit.SECONDS)).isTrue();
        for (Path group : Host.cgroupsNamed(cgroup)) {
            Files.delete(group);
        }
    }
}
