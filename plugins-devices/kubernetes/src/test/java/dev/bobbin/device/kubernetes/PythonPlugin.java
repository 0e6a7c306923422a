package dev.bobbin.device.kubernetes;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.api.device.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A process of {@code plugin.py}, and the files that control it. */
final class PythonPlugin {
    /** Debian's packages are for this one, whichever is on the PATH. */
    private static final String PYTHON = "/usr/bin/python3";

    private final Path sockets;
    private final String resource;
    private final Path control;
    private Process process;

    static void assumeInstalled() {
        assumeTrue(
                Stream.of("grpc", "google/protobuf")
                        .allMatch(name -> Files.exists(Path.of("/usr/lib/python3/dist-packages", name))),
                "Debian's python3-grpcio and python3-protobuf are not installed");
    }

    PythonPlugin(Path sockets, String resource, Path control) throws IOException {
        this.sockets = sockets;
        this.resource = resource;
        this.control = Files.createDirectories(control);
        Files.writeString(control.resolve("calls"), "");
        mode("specs");
    }

    PythonPlugin mode(String mode) throws IOException {
        return write("mode", mode);
    }

    PythonPlugin lists(String... devices) throws IOException {
        return write("devices", String.join("\n", devices));
    }

    private PythonPlugin write(String name, String text) throws IOException {
        Files.move(
                Files.writeString(control.resolve("draft"), text),
                control.resolve(name),
                StandardCopyOption.ATOMIC_MOVE);
        return this;
    }

    List<String> calls() throws IOException {
        return Files.readAllLines(control.resolve("calls"));
    }

    PythonPlugin start() throws IOException {
        return start("v1beta1");
    }

    PythonPlugin start(String version) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        PYTHON, "src/test/resources/plugin.py", sockets.toString(), resource, control.toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(control.resolve("errors").toFile());
        builder.environment().put("API_VERSION", version);
        process = builder.start();
        return this;
    }

    void signal(String name) throws IOException {
        new Tool(Path.of("sh"), Duration.ofMinutes(1)).run("-c", "kill -" + name + " " + process.pid());
    }

    void kill() throws InterruptedException {
        if (process != null) {
            process.destroyForcibly().waitFor();
        }
    }
}
