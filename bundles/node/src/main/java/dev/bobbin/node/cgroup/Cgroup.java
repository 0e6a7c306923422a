package dev.bobbin.node.cgroup;

import dev.bobbin.api.device.DeviceNumber;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;

/** One cgroup: a directory in one hierarchy. The two versions differ in their files. */
sealed interface Cgroup permits V1Group, V2Group {
    Path directory();

    int version();

    /** The group of that name beneath this one. It may not exist. */
    Cgroup child(String name);

    /** Lets the groups beneath this one use a controller. */
    void delegate(Controller controller) throws IOException;

    void limit(CgroupLimits.Memory memory) throws IOException;

    /** Makes the soft limits of the groups beneath take effect. */
    void coverChildren() throws IOException;

    void limit(CgroupLimits.Cpu cpu) throws IOException;

    /** Keeps its processes from opening or making files of these devices, as well as those denied before. */
    void deny(Collection<DeviceNumber> devices) throws IOException;

    /** How many of its processes the kernel has killed for lack of memory. */
    long outOfMemoryKills();

    /** Sends KILL to its processes and those of the groups beneath, such that they cannot outrun it by forking. */
    void kill() throws IOException;
}
