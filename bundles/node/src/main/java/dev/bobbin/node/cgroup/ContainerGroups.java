package dev.bobbin.node.cgroup;

import dev.bobbin.api.device.DeviceNumber;
import dev.bobbin.node.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One container's group in each hierarchy that the node uses. There may be none. Thread-safe. */
public final class ContainerGroups implements AutoCloseable {
    public static final ContainerGroups NONE = new ContainerGroups(Map.of(), Duration.ZERO);

    private static final Logger LOG = LoggerFactory.getLogger(ContainerGroups.class);
    private static final Duration POLL = Duration.ofMillis(10);
    private static final String ENTER = """
            while [[ $1 != -- ]]; do
              echo $$ >"$1" || { echo "Cannot enter the cgroup ${1%/*}" >&2; exit 125; }
              shift
            done
            shift
            exec "$@"
            """;

    private final Map<Controller, Cgroup> byController;
    private final List<Cgroup> groups;
    private final Duration timeout;
    private final Set<DeviceNumber> denied = new HashSet<>();
    private boolean isClosed;

    /** Several controllers may share a group. The time-out is for removal. */
    ContainerGroups(Map<Controller, Cgroup> byController, Duration timeout) {
        this.byController = Map.copyOf(byController);
        this.timeout = timeout;
        // The freezer's goes first, since what it has frozen cannot be killed through another.
        groups = Stream.concat(Stream.ofNullable(byController.get(Controller.FREEZER)), byController.values().stream())
                .distinct()
                .toList();
    }

    /** Makes the groups, or leaves none of them. */
    void create(CgroupLimits limits) throws IOException {
        try {
            for (Cgroup group : groups) {
                Files.createDirectory(group.directory());
            }
            Cgroup memory = byController.get(Controller.MEMORY);
            if (memory != null && limits.memory().isPresent()) {
                memory.limit(limits.memory().get());
            }
            Cgroup cpu = byController.get(Controller.CPU);
            if (cpu != null && limits.cpu().isPresent()) {
                cpu.limit(limits.cpu().get());
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** Keeps the container from devices that it has not opened yet, if the node isolates devices. */
    public synchronized void deny(Collection<DeviceNumber> devices) throws IOException {
        Cgroup group = byController.get(Controller.DEVICES);
        List<DeviceNumber> more = devices.stream()
                .filter(each -> !denied.contains(each))
                .distinct()
                .toList();
        if (group != null && !more.isEmpty() && !isClosed) {
            group.deny(more);
            denied.addAll(more);
        }
    }

    public MemoryLimit memoryLimit() {
        Cgroup group = byController.get(Controller.MEMORY);
        return group == null ? MemoryLimit.NONE : group.outOfMemoryKills() > 0 ? MemoryLimit.HIT : MemoryLimit.HELD;
    }

    /** A command that moves itself inside and then becomes the given one, or else fails without running it. */
    public List<String> enter(List<String> command) {
        if (groups.isEmpty()) {
            return command;
        }
        List<String> words = new ArrayList<>(List.of("/bin/bash", "-c", ENTER, "bobbin"));
        groups.forEach(group ->
                words.add(group.directory().resolve(GroupFiles.PROCESSES).toString()));
        words.add("--");
        words.addAll(command);
        return words;
    }

    public Set<Long> processes() {
        return groups.stream()
                .flatMap(group -> GroupFiles.processes(group.directory()).stream())
                .collect(Collectors.toSet());
    }

    /** Sends KILL to every process inside. */
    public void kill() {
        for (Cgroup group : groups) {
            try {
                if (!GroupFiles.processes(group.directory()).isEmpty()) {
                    group.kill();
                }
            } catch (IOException e) {
                LOG.warn("Cannot kill what is in {}: {}", group.directory(), FileTrees.explain(e));
            }
        }
    }

    /** Kills what is left, and removes the groups. One that stays busy is tried again when the node stops or starts. */
    @Override
    public synchronized void close() {
        isClosed = true;
        long began = System.nanoTime();
        while (true) {
            kill();
            try {
                for (Cgroup group : groups) {
                    for (Path directory : GroupFiles.tree(group.directory())) {
                        Files.deleteIfExists(directory);
                    }
                }
                return;
            } catch (IOException e) {
                if (System.nanoTime() - began > timeout.toNanos()) {
                    LOG.warn("Cannot remove a cgroup: {}", FileTrees.explain(e));
                    return;
                }
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }
}
