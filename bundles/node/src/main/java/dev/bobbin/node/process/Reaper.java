package dev.bobbin.node.process;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.node.cgroup.ContainerGroups;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends every process of a container: TERM, a short grace, then KILL until none is left. Thread-safe. */
public final class Reaper {
    private static final Logger LOG = LoggerFactory.getLogger(Reaper.class);
    private static final Duration POLL = Duration.ofMillis(25);

    private enum Phase {
        AWAITING_START,
        TERMINATING,
        KILLING
    }

    private final Duration grace;
    private final Duration timeout;

    public Reaper(Settings settings) {
        grace = Duration.ofMillis(
                settings.integer("yarn.nodemanager.sleep-delay-before-sigkill.ms", 250, 0, Integer.MAX_VALUE));
        timeout = settings.millis("yarn.nodemanager.process-kill-wait.ms", Duration.ofSeconds(5));
    }

    /** The longest that a call can take, roughly. */
    public Duration longestWait() {
        return grace.plus(timeout);
    }

    /** Returns when the processes are gone, or have withstood KILL for too long, as one stuck on a disk does. */
    public void end(ContainerProcess container) {
        end(container::membersAndMarked, container::running, container.cgroups());
    }

    public void endMarked(List<Long> marks) {
        end(
                table -> marks.stream()
                        .flatMap(mark -> table.marked(mark, any -> true).stream())
                        .collect(Collectors.toSet()),
                () -> false,
                ContainerGroups.NONE);
    }

    /** Ends the containers whose wrappers wrote to these directories under an earlier NodeManager. */
    public void endRecorded(List<Path> records) {
        endMarked(records.stream()
                .flatMap(each -> ContainerProcess.recordedMark(each).stream())
                .toList());
    }

    private void end(Function<ProcessTable, Set<Proc>> members, BooleanSupplier running, ContainerGroups cgroups) {
        // Each phase is timed from its first signal, since on a busy machine one scan can outlast them all.
        Phase phase = Phase.AWAITING_START;
        long phaseBegan = System.nanoTime();

        while (true) {
            // Read first: a command that is still to start has no processes yet.
            boolean mayFork = running.getAsBoolean();
            Set<Proc> alive = members.apply(ProcessTable.read());
            if (alive.isEmpty() && !mayFork) {
                // One that forks and exits over and over can slip through every scan.
                cgroups.kill();
                return;
            }
            Duration waited = Duration.ofNanos(System.nanoTime() - phaseBegan);
            if (phase == Phase.AWAITING_START && !alive.isEmpty()) {
                handles(alive).forEach(ProcessHandle::destroy);
                phase = Phase.TERMINATING;
                phaseBegan = System.nanoTime();
            } else if (phase == Phase.TERMINATING) {
                if (waited.compareTo(grace) >= 0) {
                    cgroups.kill();
                    handles(alive).forEach(ProcessHandle::destroyForcibly);
                    phase = Phase.KILLING;
                    phaseBegan = System.nanoTime();
                }
            } else {
                handles(alive).forEach(ProcessHandle::destroyForcibly);
                if (waited.compareTo(timeout) > 0) {
                    LOG.warn(
                            "Processes {} have not died in {} ms",
                            alive.stream().map(Proc::pid).toList(),
                            waited.toMillis());
                    return;
                }
            }

            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private static Stream<ProcessHandle> handles(Set<Proc> processes) {
        return processes.stream().flatMap(process -> ProcessHandle.of(process.pid()).stream());
    }
}
