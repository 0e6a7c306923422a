package dev.bobbin.itests.rig;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/** A process that the tests started, running or ended. */
public final class Program {
    private static final Pattern APPLICATION = Pattern.compile("application_\\d+_\\d+");
    private static final int TAIL_LINES = 40;
    private static final List<Program> STARTED = new CopyOnWriteArrayList<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> STARTED.forEach(Program::kill)));
    }

    private final Command command;
    private final Process process;
    private final Path folder;

    Program(Command command, Process process, Path folder) {
        this.command = command;
        this.process = process;
        this.folder = folder;
        STARTED.add(this);
    }

    /** All so far, oldest first. */
    static List<Program> started() {
        return List.copyOf(STARTED);
    }

    /** Unlike {@link ProcessHandle#isAlive}, false for a dead process that nobody has reaped. */
    public static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public String stdout() {
        return Disk.read(folder.resolve("stdout"));
    }

    public String stderr() {
        return Disk.read(folder.resolve("stderr"));
    }

    public JsonNode json() {
        return Json.parse(stdout());
    }

    /** The first application that it names, once it has. */
    public ApplicationId application() {
        awaitWhileAlive(
                "an application id",
                () -> APPLICATION.matcher(stdout() + stderr()).find());
        return ApplicationId.fromString(APPLICATION
                .matcher(stdout() + stderr())
                .results()
                .findFirst()
                .orElseThrow()
                .group());
    }

    /** Waits for something that this program brings about, and gives up as soon as it has ended without. */
    public void awaitWhileAlive(String what, Callable<Boolean> condition) {
        await(what).until(() -> {
            boolean wasAlive = process.isAlive();
            if (condition.call()) {
                return true;
            }
            assertThat(wasAlive)
                    .withFailMessage(() -> "Ended before " + what + ": " + tail())
                    .isTrue();
            return false;
        });
    }

    /** Waits for its end. */
    public int status() {
        await("the end of " + folder).until(() -> process.waitFor(1, TimeUnit.SECONDS));
        return process.exitValue();
    }

    public Program exits(int expected) {
        assertThat(status()).as(() -> "exit status of " + tail()).isEqualTo(expected);
        return this;
    }

    /** Sends SIGTERM, to this process alone. */
    public void terminate() {
        handle().destroy();
    }

    /** Sends SIGKILL to this process alone, waits for its end, and returns what would start it again. */
    Command crash() {
        handle().destroyForcibly();
        process.onExit().join();
        return command;
    }

    /** Such as STOP. */
    public void signal(String name) {
        new Command("kill", "sh")
                .args("-c", "kill -" + name + " " + process.pid())
                .succeeds();
    }

    /** Sends SIGKILL to this process and to all below it. */
    void kill() {
        if (process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            handle().destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }

    /** Where its output is, and how that ends. */
    String tail() {
        return folder + "\n" + tail(stdout()) + tail(stderr());
    }

    private static String tail(String text) {
        List<String> lines = text.lines().toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - TAIL_LINES))
                .map("  | %.400s\n"::formatted)
                .collect(Collectors.joining());
    }
}
