package dev.bobbin.node.cgroup;

import dev.bobbin.api.device.DeviceNumber;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A group in the one hierarchy of version 2. */
record V2Group(Path directory) implements Cgroup {
    /** Where the NodeManager's own process moves, so that the group in which it began can hand out controllers. */
    static final String DAEMON = "bobbin-daemon";

    @Override
    public int version() {
        return 2;
    }

    @Override
    public Cgroup child(String name) {
        return new V2Group(directory.resolve(name));
    }

    @Override
    public void delegate(Controller controller) throws IOException {
        String name = controller.label();
        if (controller.isBuiltIntoVersion2()
                || GroupFiles.words(directory, "cgroup.subtree_control").contains(name)) {
            return;
        }
        if (!GroupFiles.words(directory, "cgroup.controllers").contains(name)) {
            throw new IOException(directory + " has not been given the " + name + " controller");
        }
        vacate();
        GroupFiles.write(directory, "cgroup.subtree_control", "+" + name);
    }

    /** Only the root, which has no type, may both hold processes and hand out controllers. */
    private void vacate() throws IOException {
        List<String> summaries = GroupFiles.lines(directory, GroupFiles.PROCESSES);
        if (summaries.isEmpty() || !Files.exists(directory.resolve("cgroup.type"))) {
            return;
        }
        Set<String> ours = Stream.concat(
                        Stream.of(ProcessHandle.current()),
                        ProcessHandle.current().descendants())
                .map(process -> Long.toString(process.pid()))
                .collect(Collectors.toSet());
        if (!ours.containsAll(summaries)) {
            throw new IOException(directory + " holds other processes than the NodeManager's");
        }
        Path leaf = Files.createDirectories(directory.resolve(DAEMON));
        for (String pid : summaries) {
            GroupFiles.write(leaf, GroupFiles.PROCESSES, pid);
        }
    }

    @Override
    public void limit(CgroupLimits.Memory memory) throws IOException {
        GroupFiles.write(directory, "memory.max", memory.hard());
        GroupFiles.write(directory, "memory.low", memory.soft());
        // There is no swappiness here, but what zero means can be had. A kernel that does not count swap lacks the
        // file.
        if (memory.swappiness() == 0 && Files.exists(directory.resolve("memory.swap.max"))) {
            GroupFiles.write(directory, "memory.swap.max", 0);
        }
    }

    @Override
    public void limit(CgroupLimits.Cpu cpu) throws IOException {
        GroupFiles.write(directory, "cpu.weight", cpu.weight());
        if (cpu.quota().isPresent()) {
            GroupFiles.write(directory, "cpu.max", cpu.quota().getAsLong() + " " + CgroupLimits.Cpu.PERIOD);
        }
    }

    @Override
    public void deny(Collection<DeviceNumber> devices) throws IOException {
        Bpf.attachDeviceFilter(directory, DeviceFilter.denying(devices));
    }

    /** A group's {@code memory.low} counts only as far as its parent's covers it. */
    @Override
    public void coverChildren() throws IOException {
        long sum = GroupFiles.children(directory).stream()
                .flatMap(child -> GroupFiles.lines(child, "memory.low").stream())
                .filter(bytes -> bytes.matches("\\d{1,17}"))
                .mapToLong(Long::parseLong)
                .sum();
        GroupFiles.write(directory, "memory.low", sum);
    }

    /** {@code oom_kill} also counts the victims of a machine that is short of memory; {@code oom} tells that this limit was met. */
    @Override
    public long outOfMemoryKills() {
        boolean hasMetLimit = GroupFiles.counter(directory, "memory.events", "oom") > 0;
        return hasMetLimit ? GroupFiles.counter(directory, "memory.events", "oom_kill") : 0;
    }

    @Override
    public void kill() throws IOException {
        // Linux has had the file since 5.14.
        if (Files.exists(directory.resolve("cgroup.kill"))) {
            GroupFiles.write(directory, "cgroup.kill", 1);
        } else {
            GroupFiles.killEach(directory);
        }
    }
}
