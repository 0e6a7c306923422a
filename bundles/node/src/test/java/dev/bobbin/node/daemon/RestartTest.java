package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.node.port.ContainerStatus;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.HeartbeatResponse;
import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.RefusedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** By default a node leaves its containers behind when it closes, as a killed one does. */
class RestartTest extends NodeFixture {
    private static final String SUPERVISED = NM + "recovery.supervised=";

    private ContainerId held(String after) throws RefusedException {
        return start(Job.script("echo $$; echo ready; until [ -e " + home + "/go ]; do sleep 0.05; done; " + after));
    }

    @Test
    void aContainerIsAdoptedWithItsFilesAndItsExitCode() throws Exception {
        startNode(SUPERVISED);
        ContainerId container = held("test -f container_tokens && exit 5");
        String pid = awaitReady(container).get(0);
        node.close();
        assertThat(alive(pid)).isTrue();
        assertThat(ports.events).doesNotContain("unregistered");

        startNode();
        assertThat(ports.manager.status(container).exit()).isNull();
        Files.createFile(home.resolve("go"));

        assertThat(exitOf(container).status()).isEqualTo(5);
        finishApplication();
        await().until(() -> !Files.exists(applicationDirectory()) && !Files.exists(records(container)));
    }

    @Test
    void aNodeWithoutContainersUnregistersAndLosesNothingOfARunningApplication() throws Exception {
        startNode(SUPERVISED, "yarn.log-aggregation-enable=true");
        ContainerId map = start(Job.script("echo shuffle me >$LOCAL_DIRS/output; echo mapped"));
        exitOf(map);
        await().until(() -> lastHeartbeat().containers().stream().anyMatch(each -> each.exit() != null));
        order(List.of(), List.of(map), List.of());
        await().until(() -> node.containers().isEmpty());
        node.close();
        assertThat(ports.events).contains("unregistered").doesNotContain("finished " + Job.APPLICATION);
        assertThat(ports.uploaded).contains("1/stdout=mapped");

        startNode("yarn.log-aggregation-enable=true");

        assertThat(ports.registrations.get(1).applications()).containsExactly(Job.APPLICATION);
        assertThat(output(Job.script("cat $LOCAL_DIRS/output"))).isEqualTo("shuffle me");
        node.close();
        assertThat(ports.uploaded).containsOnlyOnce("1/stdout=mapped", "2/stdout=shuffle me");
    }

    @Test
    void aContainerThatIsStillFetchingIsStartedByTheNextNodeManager() throws Exception {
        ports.fetchGate = new CountDownLatch(1);
        startNode(SUPERVISED);
        Path file = Files.writeString(home.resolve("input"), "fetched");
        ContainerId container = start(Job.script("cat input").file("input", file, LocalResource.Type.FILE));
        await().until(() -> !ports.fetches.isEmpty());
        node.close();

        // The first node's download stays at its gate, as it would have ended with its process.
        ports.fetchGate = new CountDownLatch(0);
        startNode();

        assertThat(exitOf(container).status()).isZero();
        assertThat(stdout(container)).isEqualTo("fetched");
    }

    @Test
    void containersOutliveANodeThatGivesUpOnItsResourceManagerButNotOneThatIsDismissed() throws Exception {
        startNode(SUPERVISED);
        String pid = awaitReady(held("")).get(0);
        ports.response.add(new HeartbeatResponse.Unreachable("no answer"));
        await().until(node.failed()::isDone);
        assertThat(node.isRejected()).isFalse();
        node.close();
        assertThat(alive(pid)).isTrue();

        startNode(SUPERVISED);
        ports.response.add(new HeartbeatResponse.Shutdown("excluded"));
        await().until(node.failed()::isDone);
        assertThat(node.isRejected()).isTrue();
        node.close();
        assertThat(alive(pid)).isFalse();
    }

    @Test
    void anEndThatNobodyHasAcknowledgedIsReportedAgain() throws Exception {
        startNode(SUPERVISED);
        ContainerId container = start(Job.script("exit 6"));
        Exit exit = exitOf(container);
        node.close();

        startNode();

        assertThat(lastHeartbeat().containers()).map(ContainerStatus::exit).contains(exit);
        assertThat(ports.manager.status(container).exit()).isEqualTo(exit);
    }

    @Test
    void aNodeWithAnotherRecoveryFolderEndsWhatItCannotAdopt() throws Exception {
        startNode(SUPERVISED);
        String pid = awaitReady(held("")).get(0);
        node.close();
        startNode(SUPERVISED);
        node.close();
        assertThat(alive(pid)).isTrue();

        startNode(NM + "recovery.dir=" + home.resolve("elsewhere"));

        assertThat(alive(pid)).isFalse();
    }

    @Test
    void withoutRecoveryWhatWasLeftRunningIsEnded() throws Exception {
        startNode(SUPERVISED);
        String pid = awaitReady(held("")).get(0);
        node.close();

        startNode(NM + "recovery.enabled=false");

        assertThat(alive(pid)).isFalse();
        assertThat(applicationDirectory()).doesNotExist();
    }
}
