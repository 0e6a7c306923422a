package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.node.port.ContainerStatus;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.HeartbeatResponse;
import dev.bobbin.node.port.StatusReport;
import dev.bobbin.store.sqlite.SqliteStores;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeTest extends NodeFixture {
    private static final String SLEEPER = "echo $$; echo ready; sleep 100";

    private static List<ContainerId> ids(StatusReport report) {
        return report.containers().stream().map(ContainerStatus::id).toList();
    }

    @Test
    void offersHadoopsDefaultCapacity() throws Exception {
        startNode();
        assertThat(ports.capacity).isEqualTo(Resources.of(8192, 8));
    }

    @Test
    void offersConfiguredAndCustomResources() throws Exception {
        startNode(
                "yarn.resource-types=yarn.io/gpu,scratch",
                "yarn.resource-types.scratch.units=Mi",
                NM + "resource.memory-mb=1000",
                NM + "resource.cpu-vcores=3",
                NM + "resource-type.yarn.io/gpu=2",
                NM + "resource-type.scratch=2Gi");
        assertThat(ports.capacity).isEqualTo(Resources.of(1000, 3, 2, 2048));
    }

    @Test
    void detectsTheHardware() throws Exception {
        startNode(
                NM + "resource.detect-hardware-capabilities=true",
                NM + "resource.system-reserved-memory-mb=0",
                NM + "resource.count-logical-processors-as-cores=true",
                NM + "resource.pcores-vcores-multiplier=3");
        long kilobytes = Long.parseLong(
                Files.readAllLines(Path.of("/proc/meminfo")).get(0).replaceAll("\\D", ""));
        assertThat(ports.capacity)
                .isEqualTo(
                        Resources.of(kilobytes / 1024, 3L * Runtime.getRuntime().availableProcessors()));
    }

    @ParameterizedTest
    @CsvSource({
        "resource-type.fpga=1, is not a resource type",
        "local-dirs=hdfs://nn/scratch, not on the local file system",
        "vmem-pmem-ratio=0.5, must be at least 1"
    })
    void refusesABadSettingAndLeavesNothingHeld(String setting, String cause) throws Exception {
        assertThatThrownBy(() -> startNode(NM + setting))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("yarn-site.xml")
                .hasMessageContaining(cause);
        startNode();
    }

    @Test
    void refusesToShareDirectoriesWithAnotherNode() throws Exception {
        startNode();
        List<String> pid = awaitReady(start(Job.script(SLEEPER)));
        assertThatThrownBy(() ->
                        RunningNodeManager.start(configuration(), 0, new FakePorts(), new SqliteStores(), plugins))
                .hasMessageContaining("Another NodeManager is using " + local());
        assertThat(pid).allMatch(NodeFixture::alive);
    }

    @Test
    void reportsAFinishedContainerWithoutWaitingForTheHeartbeat() throws Exception {
        ports.pause = Duration.ofHours(1);
        startNode();
        lastHeartbeat();
        start(Job.script("true"));
        await().untilAsserted(() -> assertThat(lastHeartbeat().containers())
                .map(ContainerStatus::exit)
                .containsExactly(new Exit(0, "")));
    }

    @Test
    void repeatsACompletionUntilItIsAcknowledged() throws Exception {
        startNode();
        ContainerId id = start(Job.script("true"));
        await().until(() -> ports.heartbeats.stream()
                        .flatMap(beat -> beat.containers().stream())
                        .filter(each -> each.exit() != null)
                        .count()
                >= 3);

        order(List.of(), List.of(id), List.of());

        await().until(() -> ids(lastHeartbeat()).isEmpty());
        ports.manager.stop(id, new Exit(ExitStatus.STOPPED_BY_MASTER, ""));
        ContainerId unknown = new ContainerId(id.attempt(), 99);
        assertThatThrownBy(() -> ports.manager.stop(unknown, new Exit(0, "")))
                .hasMessageContaining("is not handled by this NodeManager");
    }

    @Test
    void remembersAnAcknowledgementThatCameBeforeTheEnd() throws Exception {
        startNode();
        ContainerId id = start(Job.script(SLEEPER));
        await().until(() -> ids(lastHeartbeat()).contains(id));
        order(List.of(id), List.of(id), List.of());
        await().until(() -> ids(lastHeartbeat()).isEmpty());
    }

    @Test
    void sendsTheSameReportAgainWhenAnAnswerIsLost() throws Exception {
        ports.lostAnswers = 1;
        startNode();
        await().until(() -> ports.heartbeats.size() > 1);
        assertThat(ports.heartbeats.get(1)).isSameAs(ports.heartbeats.get(0));
    }

    @Test
    void killsOnTheResourceManagersOrder() throws Exception {
        startNode();
        ContainerId id = start(Job.script(SLEEPER));
        order(List.of(new ContainerId(id.attempt(), 99), id), List.of(), List.of());
        assertThat(exitOf(id).status()).isEqualTo(ExitStatus.STOPPED_BY_RESOURCE_MANAGER);
    }

    @Test
    void registersAgainWithWhatItRuns() throws Exception {
        startNode();
        ContainerId id = start(Job.script(SLEEPER));
        List<String> pid = awaitReady(id);
        ports.response.add(new HeartbeatResponse.Resync());

        await().until(() -> ports.registrations.size() == 2);
        assertThat(ids(ports.registrations.get(1))).containsExactly(id);
        assertThat(ports.registrations.get(1).applications()).containsExactly(Job.APPLICATION);
        assertThat(pid).allMatch(NodeFixture::alive);
    }

    @Test
    void failsWhenDismissed() throws Exception {
        startNode();
        ports.response.add(new HeartbeatResponse.Shutdown("excluded"));
        assertThat(node.failed()).succeedsWithin(Duration.ofSeconds(30)).isEqualTo("excluded");
        node.close();
        assertThat(ports.events).doesNotContain("unregistered");
    }

    @Test
    void stopsItsContainersAndThenUnregisters() throws Exception {
        startNode();
        List<String> pid = awaitReady(start(Job.script(SLEEPER)));
        node.close();

        assertThat(pid).noneMatch(NodeFixture::alive);
        assertThat(ports.events)
                .containsExactly("starting 1", "finished 1", "finished " + Job.APPLICATION, "unregistered");
        assertThat(applicationDirectory()).doesNotExist();
        assertThat(node.failed()).isNotDone();
        assertThatThrownBy(() -> start(Job.script("true"))).hasMessageContaining("shutting down");
    }

    @Test
    void keepsAnApplicationsFilesUntilItFinishes() throws Exception {
        startNode();
        ContainerId first =
                start(Job.script("echo map output >$LOCAL_DIRS/output; mkdir -p locked/in; chmod 0 locked"));
        exitOf(first);
        await().until(() -> !Files.exists(applicationDirectory().resolve(first.toString())));
        ContainerId second = start(Job.script("cat $LOCAL_DIRS/output; echo ready; sleep 100"));
        assertThat(awaitReady(second)).containsExactly("map output");

        finishApplication();

        await().until(() ->
                !Files.exists(applicationDirectory()) && ids(lastHeartbeat()).isEmpty());
        assertThat(ports.heartbeats.stream().flatMap(beat -> beat.containers().stream()))
                .anyMatch(report ->
                        report.exit() != null && report.exit().status() == ExitStatus.STOPPED_AFTER_APPLICATION);
        assertThatThrownBy(() -> start(Job.script("true"))).hasMessageContaining("application that has finished");
    }

    @Test
    void worksAroundABadDiskAndNoticesItsReturn() throws Exception {
        Path launchFault = Files.createFile(home.resolve("bad"));
        startNode(NM + "local-dirs=" + launchFault + ", file://" + local(), NM + "disk-health-checker.interval-ms=20");

        assertThat(lastHeartbeat().health().healthy()).isTrue();
        assertThat(lastHeartbeat().health().report())
                .startsWith("1/2 local-dirs are bad: " + launchFault + " cannot be written");
        assertThat(output(Job.script("echo $LOCAL_DIRS")))
                .isEqualTo(applicationDirectory().toString());

        Files.delete(launchFault);
        await().until(() -> lastHeartbeat().health().report().isEmpty());
        assertThat(output(Job.script("echo $LOCAL_DIRS")).split(",")).hasSize(2);
    }

    @Test
    void isUnhealthyWhenItsDisksAreFull() throws Exception {
        startNode(NM + "disk-health-checker.min-free-space-per-disk-mb=" + (1L << 40));
        assertThat(ports.registrations.get(0).health().healthy()).isFalse();
        assertThat(ports.registrations.get(0).health().report()).contains("min-free-space-per-disk-mb");
        assertThat(run(Job.script("true")).status()).isEqualTo(ExitStatus.DISKS_FAILED);
    }
}
