package dev.bobbin.node.cgroup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On plain folders, because a machine whose controllers are bound to version 1 cannot lend them to version 2. */
class Version2Test {
    @TempDir
    Path folder;

    private void write(String name, Object text) throws IOException {
        Files.writeString(folder.resolve(name), text + "\n");
    }

    @Test
    void limitsGoIntoTheFilesOfVersion2() throws IOException {
        write("memory.swap.max", "max");
        write("memory.events", "oom 3\noom_kill 2\noom_group_kill 1");
        Cgroup group = new V2Group(folder);

        group.limit(new CgroupLimits.Memory(1000, 900, 0));
        group.limit(new CgroupLimits.Cpu(3, OptionalLong.of(25_000)));

        assertThat(folder.resolve("memory.max")).hasContent("1000");
        assertThat(folder.resolve("memory.low")).hasContent("900");
        assertThat(folder.resolve("memory.swap.max")).hasContent("0");
        assertThat(folder.resolve("cpu.weight")).hasContent("300");
        assertThat(folder.resolve("cpu.max")).hasContent("25000 100000");
        assertThat(group.outOfMemoryKills()).isEqualTo(2);
    }

    @Test
    void aVictimOfTheMachinesLackOfMemoryHasNotExceededItsLimit() throws IOException {
        write("memory.events", "max 0\noom 0\noom_kill 1");

        assertThat(new V2Group(folder).outOfMemoryKills()).isZero();
    }

    @Test
    void theNodesGroupProtectsAsMuchAsItsContainersTogether() throws IOException {
        Cgroup node = new V2Group(folder);
        for (long soft : List.of(900L, 450L)) {
            Cgroup container = node.child("container" + soft);
            Files.createDirectory(container.directory());
            container.limit(new CgroupLimits.Memory(1000, soft, 0));
        }

        node.coverChildren();

        assertThat(folder.resolve("memory.low")).hasContent("1350");
    }

    @Test
    void theNodeManagerMakesWayForControllersButMovesNoStranger() throws IOException {
        long own = ProcessHandle.current().pid();
        write("cgroup.type", "domain");
        write("cgroup.controllers", "pids memory");
        write(
                "cgroup.procs",
                own + "\n" + ProcessHandle.current().parent().orElseThrow().pid());
        Cgroup group = new V2Group(folder);

        assertThatThrownBy(() -> group.delegate(Controller.CPU)).hasMessageContaining("has not been given the cpu");
        assertThatThrownBy(() -> group.delegate(Controller.MEMORY)).hasMessageContaining("holds other processes");
        assertThat(folder.resolve(V2Group.DAEMON)).doesNotExist();

        write("cgroup.procs", own);
        group.delegate(Controller.MEMORY);

        assertThat(folder.resolve(V2Group.DAEMON).resolve("cgroup.procs")).hasContent("" + own);
        assertThat(folder.resolve("cgroup.subtree_control")).hasContent("+memory");
    }

    @Test
    void aProcessFindsItsOwnGroupUnderAContainersMounts() throws IOException {
        Path unified = Files.createDirectory(folder.resolve("my cgroups"));
        Files.writeString(unified.resolve("cgroup.controllers"), "memory pids\n");

        List<Mount> mounts = Mount.listed(
                List.of(
                        "22 1 0:20 / /proc rw shared:12 - proc proc rw",
                        "30 24 0:26 /pod " + folder + "/my\\040cgroups rw shared:4 master:1 - cgroup2 cgroup2 rw",
                        "31 24 0:27 / /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct"),
                List.of("3:cpu,cpuacct:/system.slice", "0::/pod/node.service/" + V2Group.DAEMON));

        assertThat(mounts)
                .map(Mount::own)
                .containsExactly(unified.resolve("node.service"), Path.of("/sys/fs/cgroup/cpu,cpuacct/system.slice"));
        assertThat(Controller.values())
                .filteredOn(mounts.get(0)::has)
                .containsExactly(Controller.DEVICES, Controller.MEMORY, Controller.FREEZER);
        assertThat(Controller.values()).filteredOn(mounts.get(1)::has).containsExactly(Controller.CPU);
    }
}
