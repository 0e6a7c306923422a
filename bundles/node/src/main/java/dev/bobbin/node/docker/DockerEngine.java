package dev.bobbin.node.docker;

import dev.bobbin.api.device.Tool;
import dev.bobbin.daemon.Threads;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.port.Signal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Docker engine, reached through its command. Thread-safe. */
final class DockerEngine implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DockerEngine.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final String OWNER_LABEL = "dev.bobbin.node";

    private final String binary;
    private final List<String> connection;
    private final String owner;
    private final Duration grace;
    private final ScheduledExecutorService executor = Threads.scheduledPool("node-docker", 1);

    /**
     * Does not connect yet.
     *
     * @param host where the engine listens, if not where the command would look
     * @param owner the label of the containers that it makes
     * @param grace how long a container has to stop before it is killed
     */
    DockerEngine(String binary, Optional<String> host, String owner, Duration grace) {
        this.binary = binary;
        this.owner = owner;
        this.grace = grace;
        connection = host.map(address -> List.of("--host=" + address)).orElse(List.of());
    }

    /** The client stays attached, so that its output and its exit code are the container's. */
    List<String> run(String name, RunCommands.RunCommand command, Path variables, long mark) {
        List<String> words = new ArrayList<>(List.of(binary));
        words.addAll(connection);
        words.addAll(List.of(
                "run",
                "--name=" + name,
                "--label=" + OWNER_LABEL + "=" + owner,
                "--sig-proxy=false",
                "--ulimit=locks=" + mark,
                "--env-file=" + variables));
        words.addAll(command.options());
        words.add("--");
        words.addAll(command.imageAndArguments());
        return words;
    }

    /** Sends the image's stop signal, and KILL after the grace. False if the container is yet to be made. */
    boolean stop(String name) {
        return call("stop", "-t", Long.toString(grace.toSeconds()), name).isPresent();
    }

    void signalSoon(String name, Signal signal) {
        executor.execute(() -> call("kill", "--signal=" + signal, name));
    }

    /** The pid of a container's first process, without waiting for it. Empty unless the container runs. */
    CompletableFuture<Optional<Long>> firstProcess(String name) {
        return CompletableFuture.supplyAsync(
                () -> call("container", "inspect", "--format={{.State.Pid}}", name)
                        .map(String::strip)
                        .filter(pid -> pid.matches("[1-9]\\d{0,8}"))
                        .map(Long::valueOf),
                executor);
    }

    boolean ranOutOfMemory(String name) {
        return call("container", "inspect", "--format={{.State.OOMKilled}}", name)
                .filter(answer -> answer.strip().equals("true"))
                .isPresent();
    }

    /** Kills it if need be. Its anonymous volumes go with it. */
    void remove(String name) {
        call("rm", "--force", "--volumes", name);
    }

    /** If the node stops first, it removes the container when it next starts. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failure.
    void removeAfter(String name, long seconds) {
        executor.schedule(() -> remove(name), seconds, TimeUnit.SECONDS);
    }

    void removeAllOf(String formerOwner, Set<String> spared) {
        call("ps", "--all", "--format={{.Names}}", "--filter=label=" + OWNER_LABEL + "=" + formerOwner)
                .ifPresent(names ->
                        names.lines().filter(name -> !spared.contains(name)).forEach(this::remove));
    }

    /** Empty if the command fails, which is logged unless the container was never made or is gone. */
    private Optional<String> call(String... arguments) {
        try {
            return Optional.of(new Tool(Path.of(binary), TIMEOUT.plus(grace))
                    .run(Stream.concat(connection.stream(), Stream.of(arguments))
                            .toArray(String[]::new)));
        } catch (IOException e) {
            if (!FileTrees.explain(e).contains("No such container")) {
                LOG.warn("{}", e.getMessage());
            }
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        executor.shutdownNow();
    }
}
