package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.RetryContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real cgroups, beneath the group of the test's own process. */
class CgroupsTest extends NodeFixture {
    private static final String VERSION = "bobbin.nodemanager.cgroups=";
    private static final String CGROUPS = NM + "linux-container-executor.cgroups.";
    private static final Exit STOPPED = new Exit(ExitStatus.STOPPED_BY_MASTER, "stopped");
    private static final String HOG = "hog=$(head -c 90000000 /dev/zero | tr '\\0' x)";
    // It has no mark, session or parent to be known by.
    private static final String ESCAPE = """
            (ulimit -S -x unlimited; setsid sh -c 'trap "" TERM; echo $$ >daemon; exec sleep 100' &)
            until [ -s daemon ]; do sleep 0.01; done; cat daemon; echo ready
            """;

    private final Cards cards = new Cards();

    private void startOn(String version, String... settings) throws IOException {
        Host.assumeRoot();
        String mounts = Files.readString(Path.of("/proc/self/mounts"));
        assumeTrue(
                mounts.lines()
                        .anyMatch(line ->
                                line.matches(version.equals("v1") ? ".* cgroup rw.*devices.*" : ".* cgroup2 rw.*")),
                "cgroup " + version + " is not mounted for writing");
        plugins = cards.catalogue();
        startNode(Stream.concat(Stream.of(VERSION + version, Cards.DECLARATION), Stream.of(settings))
                .toArray(String[]::new));
    }

    /** On whichever version has the controller. Version 2 gives none to a process that shares its cgroup. */
    private void startLimiting(String what, String... settings) throws IOException {
        Host.assumeRoot();
        startNode(settings);
        boolean hasVersion1 = Files.readString(Path.of("/proc/self/mounts"))
                .lines()
                .anyMatch(line -> line.matches("(?i).* cgroup rw.*," + what + "\\b.*"));
        if (hasVersion1) {
            assertThat(node.devices().inForce()).contains(what + " by cgroup v1");
        } else {
            assumeTrue(node.devices().inForce().contains(what + " by cgroup v2"), "no cgroup can limit " + what);
        }
    }

    /** The directories of the cgroups that a container of this node is in. */
    private List<Path> groupsOf(ContainerId container) throws IOException {
        return Host.cgroupsNamed(nodeGroup()).stream()
                .map(group -> group.resolve(container.toString()))
                .filter(Files::exists)
                .toList();
    }

    private String nodeGroup() throws IOException {
        try {
            return output(Job.script("grep -o 'bobbin-[0-9a-f]\\{12\\}' /proc/self/cgroup | tail -1"));
        } catch (Exception e) {
            throw new IOException(e);
        }
    }

    /** The content of whichever of the files one of the groups has. */
    private static String read(List<Path> groups, String... names) throws IOException {
        return Files.readString(groups.stream()
                        .flatMap(group -> Stream.of(names).map(group::resolve))
                        .filter(Files::exists)
                        .findFirst()
                        .orElseThrow())
                .strip();
    }

    @ParameterizedTest
    @ValueSource(strings = {"v1", "v2"})
    void aContainerOpensItsOwnDeviceAndNoOther(String version) throws Exception {
        Host.assumeRoot();
        Path own = cards.add(Cards.mknod(home.resolve("a"), "c", 0));
        Path other = cards.add(Cards.mknod(home.resolve("b"), "c", 1_000_000));
        Path disk = cards.add(Cards.mknod(home.resolve("c"), "b", 7));
        Path unknown = Cards.mknod(home.resolve("unknown"), "c", 7);
        Path alias = Cards.mknod(home.resolve("alias"), "c", 1_000_000);
        startOn(version);
        String script = Cards.tryEach(own, other, disk, unknown, alias);

        assertThat(node.devices().inForce()).containsExactly("devices by cgroup " + version);
        assertThat(output(Job.script(script + "echo $CARD").with(Cards.GPU, 1).env("CARD", "b"))
                        .lines())
                .containsExactly("open", "denied", "denied", "open", "denied", "a");
        assertThat(output(Job.script(script + "mknod copy c 60 0 || echo denied"))
                        .lines())
                .containsExactly("denied", "denied", "denied", "open", "denied", "denied");
    }

    @ParameterizedTest
    @ValueSource(strings = {"v1", "v2"})
    void aDeviceThatIsFoundLaterIsDeniedToRunningContainers(String version) throws Exception {
        startOn(version);
        Path late = Cards.mknod(home.resolve("late"), "c", 1);
        Path gate = home.resolve("gate");
        ContainerId id = start(Job.script(Cards.tryEach(late) + "echo ready; until [ -e " + gate
                + " ]; do sleep 0.01; done\n" + Cards.tryEach(late)));
        awaitReady(id);

        cards.add(late);
        node.checkDevices().join();
        Files.createFile(gate);

        exitOf(id);
        assertThat(stdout(id).lines()).containsExactly("open", "ready", "denied");
    }

    @ParameterizedTest
    @ValueSource(strings = {"v1", "v2"})
    void noProcessEscapesAndNoGroupStays(String version) throws Exception {
        startOn(version);
        String name = nodeGroup();
        ContainerId id = start(Job.script(ESCAPE + "sleep 100"));
        List<String> pids = awaitReady(id);
        List<Path> groups = groupsOf(id);
        assertThat(groups).isNotEmpty();
        // A container may make groups of its own.
        for (Path group : groups) {
            Files.writeString(Files.createDirectory(group.resolve("inner")).resolve("cgroup.procs"), pids.get(0));
        }

        ports.manager.stop(id, STOPPED);

        assertThat(exitOf(id)).isEqualTo(STOPPED);
        assertThat(pids).hasSize(1).noneMatch(NodeFixture::alive);
        assertThat(groups).noneMatch(Files::exists);
        node.close();
        assertThat(Host.cgroupsNamed(name)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"v1", "v2"})
    void aNodeRemovesWhatItLeftAndNothingOfItsNeighbours(String version) throws Exception {
        startOn(version, NM + "local-dirs=" + home.resolve("crashed"));
        List<Path> formerGroups = Host.cgroupsNamed(nodeGroup());
        node.close();
        Process orphan = new ProcessBuilder("sleep", "100").start();
        try {
            for (Path group : formerGroups) {
                Path left = Files.createDirectories(group.resolve("container_1_0001_01_000001"));
                Files.writeString(left.resolve("cgroup.procs"), Long.toString(orphan.pid()));
            }

            startOn(version);
            assertThat(orphan.isAlive()).isTrue();
            node.close();
            assertThat(orphan.isAlive()).isTrue();

            startOn(version, NM + "local-dirs=" + local() + "," + home.resolve("crashed"));
            assertThat(orphan.onExit()).succeedsWithin(Duration.ofSeconds(10));
            assertThat(formerGroups).isNotEmpty().noneMatch(Files::exists);
        } finally {
            orphan.destroyForcibly();
        }
    }

    @Test
    void aKillForLackOfMemoryIsReportedAsSuch() throws Exception {
        startLimiting("memory", NM + "resource.memory.enabled=true", NM + "container-monitor.interval-ms=50");
        RetryContext always = new RetryContext(-1, Set.of(), Duration.ZERO, Duration.ZERO);

        for (String script : List.of(HOG, "(" + HOG + "); exit 0", "(" + HOG + "); sleep 100")) {
            Exit exit = run(Job.script(script).memory(20).retries(always));
            assertThat(exit.status()).as(script).isEqualTo(ExitStatus.PHYSICAL_MEMORY_EXCEEDED);
            assertThat(exit.diagnostics()).contains("the kernel killed", "memory limit is 20 MB");
        }
        assertThat(run(Job.script("kill -9 $$").memory(20)).status()).isEqualTo(137);
    }

    @Test
    void memoryThatProcessesShareCountsOnce() throws Exception {
        startLimiting("memory", NM + "resource.memory.enabled=true", NM + "container-monitor.interval-ms=20");
        String script =
                "hog=$(head -c 10000000 /dev/zero | tr '\\0' x); for i in {1..12}; do (sleep 0.5; :) & done; wait";
        assertThat(run(Job.script(script).memory(64))).isEqualTo(new Exit(0, ""));
    }

    @Test
    void processorTimeIsLimitedAsHadoopsSettingsSay() throws Exception {
        startLimiting(
                "CPU",
                NM + "resource.cpu.enabled=true",
                NM + "resource.cpu-vcores=10",
                NM + "resource.count-logical-processors-as-cores=true",
                NM + "resource.percentage-physical-cpu-limit=50",
                CGROUPS + "strict-resource-usage=true");
        long processors = Runtime.getRuntime().availableProcessors();
        ContainerId id = start(Job.script("echo ready; sleep 100"));
        awaitReady(id);
        List<Path> groups = groupsOf(id);

        assertThat(read(groups, "cpu.cfs_quota_us", "cpu.max").split(" ")[0]).isEqualTo("" + processors * 5_000);
        assertThat(read(groups.stream().map(Path::getParent).toList(), "cpu.cfs_quota_us", "cpu.max")
                        .split(" ")[0])
                .isEqualTo("" + processors * 50_000);
    }

    @Test
    void withoutCgroupsWorkStillRunsAndMemoryIsSampled() throws Exception {
        plugins = cards.catalogue();
        cards.add(Path.of("/dev/full"));
        Path nothing = Files.createDirectory(home.resolve("nothing"));
        startNode(
                Cards.DECLARATION,
                CGROUPS + "mount-path=" + nothing,
                NM + "resource.memory.enabled=true",
                NM + "container-monitor.interval-ms=50");

        assertThat(node.devices().inForce()).isEmpty();
        assertThat(node.status().healthReport()).contains("no cgroup hierarchy for devices is mounted at " + nothing);
        assertThat(output(Job.script("echo done"))).isEqualTo("done");
        assertThat(run(Job.script(HOG + "; sleep 100").memory(20)).diagnostics())
                .contains("beyond the 'PHYSICAL' memory limit");
    }
}
