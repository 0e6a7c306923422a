package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.node.cgroup.ContainerGroups;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.HeartbeatResponse;
import dev.bobbin.node.port.Signal;
import dev.bobbin.node.process.Command;
import dev.bobbin.node.process.ContainerProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessTreeTest extends NodeFixture {
    private static final Exit STOPPED = new Exit(ExitStatus.STOPPED_BY_MASTER, "stopped");
    // Removing a cgroup kills what is in it, which would hide a process that the node failed to find.
    private static final String CGROUPS = "bobbin.nodemanager.cgroups=";
    // A plain child; one in a group of its own; an orphan that has shed the mark; a daemon with a new session, no
    // parent and no environment.
    private static final String FAMILY = """
            sleep 100 & echo $!
            (set -m; sleep 100 & echo $!)
            (ulimit -S -x unlimited; sleep 100 & echo $!)
            (env -i setsid sh -c 'trap "" TERM; echo $$ >daemon; exec sleep 100' &)
            until [ -s daemon ]; do sleep 0.01; done; cat daemon
            echo ready
            """;
    private static final String HOG =
            "hog=$(head -c 40000000 /dev/zero | tr '\\0' x); echo ready; sleep 100; echo ${#hog}";

    @ParameterizedTest
    @ValueSource(strings = {"auto", "none"})
    void stopsEveryProcessAndReportsTheReason(String cgroups) throws Exception {
        startNode(CGROUPS + cgroups);
        ContainerId bystander = start(Job.script("echo $$; echo ready; sleep 100"));
        ContainerId id = start(Job.script(FAMILY + "wait"));
        List<String> pids = awaitReady(id);
        assertThat(pids).hasSize(4).allMatch(NodeFixture::alive);

        ports.manager.stop(id, STOPPED);

        assertThat(exitOf(id)).isEqualTo(STOPPED);
        assertThat(pids).noneMatch(NodeFixture::alive);
        assertThat(awaitReady(bystander)).allMatch(NodeFixture::alive);
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "none"})
    void killsWhatAFinishedContainerLeftBehind(String cgroups) throws Exception {
        startNode(CGROUPS + cgroups);
        ContainerId id = start(Job.script(FAMILY));
        assertThat(exitOf(id).status()).isZero();
        assertThat(awaitReady(id)).hasSize(4).noneMatch(NodeFixture::alive);
    }

    @Test
    void givesTimeToActOnTerm() throws Exception {
        startNode(NM + "sleep-delay-before-sigkill.ms=20000");
        ContainerId id = start(Job.script("trap 'sleep 0.3; echo tidied; exit' TERM; sleep 100 & echo ready; wait"));
        awaitReady(id);
        ports.manager.stop(id, STOPPED);
        assertThat(exitOf(id)).isEqualTo(STOPPED);
        assertThat(stdout(id)).endsWith("tidied");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "none"})
    void stopsContainersThatAreJustStarting(String cgroups) throws Exception {
        // Root deletes with rm, which would be among this JVM's descendants too.
        startNode(CGROUPS + cgroups, NM + "delete.debug-delay-sec=-1");
        for (int round = 0; round < 10; round++) {
            ContainerId id = start(Job.script("sleep 100"));
            Path wrapper = records(id).resolve("wrapper.sh");
            await().pollInterval(Duration.ofMillis(1)).until(() -> Files.exists(wrapper));
            ports.manager.stop(id, STOPPED);
            assertThat(exitOf(id)).isEqualTo(STOPPED);
        }
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }

    @Test
    void passesOnSignals() throws Exception {
        startNode();
        ContainerId id = start(Job.script("trap 'exit 42' TERM; sleep 100 & echo ready; wait"));
        awaitReady(id);
        ports.response.add(new HeartbeatResponse.Proceed(
                ports.pause,
                List.of(),
                List.of(),
                List.of(),
                List.of(new HeartbeatResponse.Signalling(id, Signal.TERM))));
        assertThat(exitOf(id).status()).isEqualTo(42);
    }

    @Test
    void recordsPidAndExitCodeForALaterNodeManager() throws Exception {
        startNode(NM + "delete.debug-delay-sec=-1");
        ContainerId id = start(Job.script("echo $$; exit 7"));
        exitOf(id);
        assertThat(records(id).resolve("pid")).content().startsWith("1 " + stdout(id) + " ");
        assertThat(records(id).resolve("exit")).hasContent("1 7");
    }

    @Test
    void killsATreeThatExceedsItsMemory() throws Exception {
        startNode(NM + "container-monitor.interval-ms=50");
        ContainerId within = start(Job.script(HOG).memory(512));
        awaitReady(within);
        Exit exit = run(Job.script("(" + HOG + ") & wait").memory(30));

        assertThat(exit.status()).isEqualTo(ExitStatus.PHYSICAL_MEMORY_EXCEEDED);
        assertThat(exit.diagnostics())
                .contains("beyond the 'PHYSICAL' memory limit")
                .containsPattern("[0-9.]+ MB of 30 MB physical memory used");
        assertThat(ports.manager.status(within).exit()).isNull();
    }

    @Test
    void checksVirtualMemoryWhenAsked() throws Exception {
        startNode(
                NM + "container-monitor.interval-ms=50",
                NM + "vmem-check-enabled=true",
                NM + "pmem-check-enabled=false");
        Exit exit = run(Job.script(HOG).memory(10));

        assertThat(exit.status()).isEqualTo(ExitStatus.VIRTUAL_MEMORY_EXCEEDED);
        assertThat(exit.diagnostics()).containsPattern("[0-9.]+ MB of 21 MB virtual memory used");
    }

    @Test
    void endsWhatAnEarlierNodeManagerLeft() throws Exception {
        Path work = Files.createDirectories(applicationDirectory().resolve("old"));
        Path records = Files.createDirectories(local().resolve("nmPrivate/old"));
        Path out = home.resolve("out");
        Path unrelated = Files.writeString(local().resolve("notes"), "not ours");
        List<String> words = List.of("/bin/bash", "-c", "echo up; exec sleep 100");
        ContainerProcess orphan =
                ContainerProcess.start(new Command(words, work, Map.of(), out, out), ContainerGroups.NONE, records);
        await().until(() -> out.toFile().length() > 0);

        startNode();

        assertThat(orphan.exit()).succeedsWithin(Duration.ofSeconds(10)).isEqualTo(143);
        await().untilAsserted(() ->
                assertThat(FileTrees.list(local())).containsExactly(local().resolve(".local-dirs.lock"), unrelated));
    }
}
