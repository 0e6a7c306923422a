package dev.bobbin.node.process;

import dev.bobbin.node.cgroup.ContainerGroups;
import dev.bobbin.node.port.Signal;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A container's processes. Thread-safe.
 *
 * <p>The command leads a session of its own, under a wrapper in another. Neither depends on this JVM: the wrapper writes
 * the files {@code pid} ("1 PID MARK WRAPPER") and {@code exit} ("1 CODE"), where 1 is the version of the format and a line counts
 * once its newline is there.
 */
public final class ContainerProcess {
    /** In the place of an exit code, for a wrapper that died unseen before it had one. */
    public static final int UNRECORDED = -1;

    private static final SecureRandom MARKS = new SecureRandom();
    private static final Pattern PID_RECORD = Pattern.compile("1 (\\d{1,9}) ([1-9]\\d{17}) (\\d{1,9})\n");
    private static final Pattern EXIT_RECORD = Pattern.compile("1 (\\d{1,3})\n");
    private static final Executor SOON = CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS, Runnable::run);
    private static final long UNKNOWN = -1;
    private static final long LEAST_MARK = 100_000_000_000_000_000L;
    private static final String WRAPPER = """
            records=$1 mark=$2 out=$3 err=$4
            shift 4
            (
              ulimit -S -x "$mark" 2>/dev/null
              echo "1 $BASHPID $mark $$" >"$records/pid"
              exec setsid "$@"
            ) >>"$out" 2>>"$err"
            code=$?
            echo "1 $code" >"$records/exit"
            exit $code
            """;

    private final long wrapper;
    private final CompletableFuture<Integer> exit;
    private final Path records;
    private final long mark;
    private final ContainerGroups cgroups;

    private ContainerProcess(
            long wrapper, CompletableFuture<Integer> exit, Path records, long mark, ContainerGroups cgroups) {
        this.wrapper = wrapper;
        this.exit = exit;
        this.records = records;
        this.mark = mark;
        this.cgroups = cgroups;
    }

    /**
     * Runs a command in its cgroups. The wrapper stays outside, so that it lives to record a kill.
     *
     * @param records an existing directory for the wrapper and its files
     */
    public static ContainerProcess start(Command command, ContainerGroups cgroups, Path records) throws IOException {
        long mark = newMark();
        Files.deleteIfExists(records.resolve("pid"));
        Files.deleteIfExists(records.resolve("exit"));
        Path wrapper = Files.writeString(records.resolve("wrapper.sh"), WRAPPER);
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(
                                Stream.of("setsid", "/bin/bash", wrapper, records, mark, command.out(), command.err()),
                                cgroups.enter(command.words()).stream())
                        .map(Object::toString)
                        .toList())
                .directory(command.directory().toFile())
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD);
        builder.environment().clear();
        builder.environment().putAll(command.environment());
        Process process = builder.start();
        return new ContainerProcess(
                process.pid(), process.onExit().thenApply(Process::exitValue), records, mark, cgroups);
    }

    /** What an earlier NodeManager started. Its wrapper is no child of ours, so its end is looked for and its code read from its file. */
    public static Optional<ContainerProcess> adopt(ContainerGroups cgroups, Path records) {
        return pidRecord(records).map(line -> {
            ContainerProcess found = new ContainerProcess(
                    Long.parseLong(line.group(3)),
                    new CompletableFuture<>(),
                    records,
                    Long.parseLong(line.group(2)),
                    cgroups);
            found.lookForExit();
            return found;
        });
    }

    private void lookForExit() {
        // Its pid may have gone to another process, which does not have the mark among its arguments.
        if (Proc.read(wrapper)
                .filter(process -> process.commandLine().contains(Long.toString(mark)))
                .isPresent()) {
            SOON.execute(this::lookForExit);
        } else {
            exit.complete(read(records.resolve("exit"), EXIT_RECORD)
                    .map(line -> Integer.parseInt(line.group(1)))
                    .orElse(UNRECORDED));
        }
    }

    /**
     * A number to tell a container's processes by. A daemon leaves both its session and its parent, and may clear its environment.
     * It does keep its resource limits. So the mark is set as the limit on file locks, which Linux has not enforced since 2.4.
     * Anyone can read and copy it. That is harmless in ending a container, since the copier only ends with it. For a charge, see
     * {@link Execution#marked}.
     */
    public static long newMark() {
        return MARKS.nextLong(LEAST_MARK, 10 * LEAST_MARK);
    }

    /** What an earlier NodeManager's container left. It is known by its mark alone, since pids are reused. */
    static Optional<Long> recordedMark(Path records) {
        return pidRecord(records).map(line -> Long.parseLong(line.group(2)));
    }

    /** Lets {@link Reaper#endRecorded} find, in a second directory too, the container that has these records. */
    public static void linkRecord(Path directory, Path records) throws IOException {
        Files.createSymbolicLink(
                directory.resolve("pid"), records.resolve("pid").toAbsolutePath());
    }

    private static Optional<Matcher> pidRecord(Path records) {
        return read(records.resolve("pid"), PID_RECORD);
    }

    private static Optional<Matcher> read(Path file, Pattern format) {
        try {
            return Optional.of(format.matcher(Files.readString(file))).filter(Matcher::matches);
        } catch (IOException notWritten) {
            return Optional.empty();
        }
    }

    /** The pid of the command, once the wrapper has recorded it. */
    private Optional<Long> pid() {
        return pidRecord(records).map(line -> Long.parseLong(line.group(1)));
    }

    /** Completes with the command's exit code. Other processes may outlive it. */
    public CompletableFuture<Integer> exit() {
        return exit.copy();
    }

    /** As {@link Execution#members}. */
    public Set<Proc> members(ProcessTable table) {
        return members(table, UNKNOWN);
    }

    /** As {@link Execution#marked}. */
    public Set<Proc> marked(ProcessTable table, long uid) {
        return cgroups.processes().isEmpty() ? table.marked(mark, process -> process.runsAs(uid)) : Set.of();
    }

    /** All that is to end with it. */
    Set<Proc> membersAndMarked(ProcessTable table) {
        return members(table, mark);
    }

    private Set<Proc> members(ProcessTable table, long byMark) {
        Set<Proc> members = table.members(byMark, running() ? wrapper : UNKNOWN, pid().orElse(UNKNOWN));
        cgroups.processes().forEach(pid -> table.find(pid).ifPresent(members::add));
        return members;
    }

    ContainerGroups cgroups() {
        return cgroups;
    }

    /** Whether the command is yet to exit. It may also be yet to start. */
    public boolean running() {
        return !exit.isDone();
    }

    /** Signals the command's process group. */
    public void signal(Signal signal) throws IOException {
        Optional<Long> group = pid();
        if (group.isPresent() && running()) {
            new ProcessBuilder("/bin/bash", "-c", "kill -s " + signal + " -- -" + group.get())
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
        }
    }
}
