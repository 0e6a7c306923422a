package dev.bobbin.client.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.client.Transport;
import dev.bobbin.client.job.JobListener.Channel;
import dev.bobbin.client.yarn.ContainerLayout;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobRunnerTest implements JobListener {
    private final StringBuffer output = new StringBuffer();
    private final List<String> notices = new ArrayList<>();
    private volatile boolean isPipeBroken;
    private FakeNode node;
    private FakeCluster cluster;

    @BeforeEach
    void startNode() throws IOException {
        node = new FakeNode();
        cluster = new FakeCluster(node);
    }

    @AfterEach
    void stopNode() {
        node.close();
    }

    @Test
    void oneContainersOutputIsPlain() throws IOException {
        assertThat(run(1, "").failure()).isEmpty();

        assertThat(output).hasToString("0 of 1");
        assertThat(notices).isEmpty();
        assertThat(cluster.calls).containsExactly("submit memory-mb=512,vcores=1", "unregister true");
    }

    @Test
    void severalAreToldApartAndASurplusIsReleased() throws IOException {
        cluster.surplus = 2;

        assertThat(run(3, "memory-mb=2Gi")).isEqualTo(new JobResult(FakeCluster.ID, Optional.empty(), 0));

        assertThat(output.toString().lines()).containsExactlyInAnyOrder("[0] 0 of 3", "[1] 1 of 3", "[2] 2 of 3");
        assertThat(cluster.released).extracting(ContainerId::number).containsExactly(4L, 5L);
    }

    @Test
    void aFailureIsNamedAndTheOthersRunOn() throws IOException {
        cluster.statuses.addAll(List.of(0, 3));

        assertThat(run(3, "").failure()).contains("1 of 3 containers failed: [1]");

        assertThat(notices)
                .containsExactly("[1] container_1_0001_01_000002 on node:1 failed with status 3: The cause.");
        assertThat(output.toString().lines()).hasSize(3);
        assertThat(cluster.calls).endsWith("unregister false");
    }

    @Test
    void anIndexIsRunAgainWhenItsContainerIsTakenAway() throws IOException {
        cluster.refusedStarts = 1;
        cluster.statuses.addAll(List.of(ExitStatus.PREEMPTED, ExitStatus.ABORTED));

        assertThat(run(1, "")).isEqualTo(new JobResult(FakeCluster.ID, Optional.empty(), 3));

        assertThat(notices).hasSize(3).allMatch(notice -> notice.contains("another is asked for"));
        assertThat(cluster.released).extracting(ContainerId::number).containsExactly(1L);
    }

    @Test
    void butNotForEver() throws IOException {
        cluster.statuses.addAll(Collections.nCopies(Tasks.MAX_LOSSES, ExitStatus.PREEMPTED));

        assertThat(run(1, "").failure()).isPresent();
        assertThat(notices).last().asString().contains("was preempted (status -102), and is the last of 4 tries");
    }

    @Test
    void outputThatCannotBeReadIsAFailure() throws IOException {
        cluster.hasLogs = false;

        assertThat(run(1, "").failure()).isPresent();
        assertThat(notices).singleElement().asString().contains("succeeded, but its output could not be read");
    }

    @Test
    void aLongWaitIsMentionedEverMoreRarely() throws IOException {
        cluster.heartbeatsWithoutRoom = 21;

        run(2, "");

        assertThat(notices)
                .containsExactly(
                        "application_1_0001 has waited 5 s for 2 containers. The queue is full.",
                        "application_1_0001 has waited 20 s for 2 containers. The queue is full.");
    }

    @Test
    void aWaitThatCannotEndByItselfSaysHowToGiveUp() throws IOException {
        cluster.heartbeatsWithoutRoom = 6;
        cluster.diagnostics = "1 container can never run as configured.";

        run(1, "");

        assertThat(notices).singleElement().asString().contains(cluster.diagnostics, "Ctrl-C");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "memory-mb=9000 | at most memory-mb=8192",
                "yarn.io/gpu=1 | is not a resource type; there are memory-mb, vcores",
                "memory-mb=lots | is not an amount"
            })
    void anImpossibleSizeIsNeverSubmitted(String resources, String message) {
        assertThatThrownBy(() -> run(1, resources))
                .isInstanceOf(JobException.class)
                .hasMessageContaining(message);
        assertThat(cluster.calls).isEmpty();
    }

    @Test
    void aSizeThatNoNodeHasInOnePieceFailsAtOnce() {
        cluster.heartbeatsWithoutRoom = 2;
        cluster.diagnostics = "1 container can never run as configured: no node is large enough.";

        assertThatThrownBy(() -> run(1, "memory-mb=2048,vcores=2")).hasMessageContaining(cluster.diagnostics);
        assertThat(cluster.calls).endsWith("fail");
    }

    @Test
    void butANodeThatIsOutOfServiceIsWaitedFor() throws IOException {
        cluster.heartbeatsWithoutRoom = 7;
        cluster.diagnostics = "1 container waits: the nodes that are large enough are out of service.";

        assertThat(run(1, "memory-mb=2048,vcores=2").failure()).isEmpty();
        assertThat(notices).singleElement().asString().contains(cluster.diagnostics);
    }

    @Test
    void whereTheResourceManagerGivesNoReasonTheCommandNamesTheSize() throws IOException {
        cluster.heartbeatsWithoutRoom = 2;
        cluster.diagnostics = "";

        assertThat(run(1, "memory-mb=2048,vcores=2").failure()).isEmpty();
        assertThat(notices).singleElement().asString().startsWith("No node in service is large enough.");
    }

    @Test
    void aRefusedAskFailsTheApplicationAndDoesNotKillIt() {
        cluster.onHeartbeat = () -> {
            throw new IOException("Invalid resource request.");
        };

        assertThatThrownBy(() -> run(1, "")).hasMessage("Invalid resource request.");
        assertThat(cluster.calls).endsWith("fail").doesNotContain("kill");
    }

    @Test
    void anInterruptKillsTheApplicationEvenInsideACall() {
        cluster.onHeartbeat = () -> {
            Thread.currentThread().interrupt();
            throw new IOException("Call interrupted");
        };

        assertThatThrownBy(() -> run(1, "")).hasMessage("Interrupted; killed application_1_0001.");
        assertThat(cluster.calls).endsWith("kill");
    }

    @Test
    void aJobThatIsKilledStillShowsItsUnfinishedLine() {
        cluster.onHeartbeat = () -> cluster.onHeartbeat = () -> {
            throw new IOException("It was killed.");
        };

        assertThatThrownBy(() -> run(1, "")).hasMessage("It was killed.");
        assertThat(output).hasToString("0 of 1");
    }

    @Test
    void aClosedPipeKillsTheApplication() {
        isPipeBroken = true;

        assertThatThrownBy(() -> run(1, "")).hasMessage("Cannot write to stdout: Broken pipe.");
        assertThat(cluster.calls).endsWith("kill");
    }

    private JobResult run(int count, String resources) throws IOException {
        ShellJob job = new ShellJob(
                "test",
                "default",
                Optional.empty(),
                resources,
                List.of(),
                Map.of(),
                ContainerLayout.of(count),
                Optional.empty(),
                Set.of(),
                ShellCommand.of("true"));
        return new JobRunner(cluster, Transport.PLAIN, this, cluster.nanos::get).run(job);
    }

    @Override
    public void write(Channel channel, byte[] lines) throws IOException {
        if (isPipeBroken) {
            throw new IOException("Broken pipe");
        }
        output.append(new String(lines, StandardCharsets.UTF_8));
    }

    @Override
    public void notice(String message) {
        notices.add(message);
    }
}
