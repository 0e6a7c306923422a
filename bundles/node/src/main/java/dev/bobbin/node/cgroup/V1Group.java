package dev.bobbin.node.cgroup;

import dev.bobbin.api.device.DeviceNumber;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** A group in a hierarchy of version 1, which has the files of the controllers that are mounted there. */
record V1Group(Path directory) implements Cgroup {
    @Override
    public int version() {
        return 1;
    }

    @Override
    public Cgroup child(String name) {
        return new V1Group(directory.resolve(name));
    }

    @Override
    public void delegate(Controller controller) {
        // Every group of the hierarchy has its controllers.
    }

    @Override
    public void limit(CgroupLimits.Memory memory) throws IOException {
        GroupFiles.write(directory, "memory.limit_in_bytes", memory.hard());
        GroupFiles.write(directory, "memory.soft_limit_in_bytes", memory.soft());
        GroupFiles.write(directory, "memory.swappiness", memory.swappiness());
    }

    @Override
    public void coverChildren() {
        // Each group's soft limit holds by itself.
    }

    @Override
    public void limit(CgroupLimits.Cpu cpu) throws IOException {
        GroupFiles.write(directory, "cpu.shares", cpu.shares());
        if (cpu.quota().isPresent()) {
            GroupFiles.write(directory, "cpu.cfs_period_us", CgroupLimits.Cpu.PERIOD);
            GroupFiles.write(directory, "cpu.cfs_quota_us", cpu.quota().getAsLong());
        }
    }

    @Override
    public void deny(Collection<DeviceNumber> devices) throws IOException {
        List<String> allowed = GroupFiles.lines(directory, "devices.list");
        for (DeviceNumber device : devices) {
            String type = device.isBlock() ? "b " : "c ";
            // Where a parent lists what is allowed, the kernel ignores the denial of a part of an entry.
            for (String entry : allowed) {
                if (entry.matches(type + "(\\*|" + device.major() + "):\\* [rw].*")) {
                    throw new IOException("a cgroup above " + directory + " allows '" + entry
                            + "', and version 1 cannot take one device out of that; allow each by its number there");
                }
            }
            GroupFiles.write(directory, "devices.deny", type + device.major() + ":" + device.minor() + " rwm");
        }
    }

    @Override
    public long outOfMemoryKills() {
        return GroupFiles.counter(directory, "memory.oom_control", "oom_kill");
    }

    @Override
    public void kill() throws IOException {
        if (!Files.exists(directory.resolve("freezer.state"))) {
            GroupFiles.killEach(directory);
            return;
        }
        GroupFiles.write(directory, "freezer.state", "FROZEN");
        GroupFiles.killEach(directory);
        // A frozen process dies only when it thaws.
        for (Path group : GroupFiles.tree(directory)) {
            GroupFiles.write(group, "freezer.state", "THAWED");
        }
    }
}
