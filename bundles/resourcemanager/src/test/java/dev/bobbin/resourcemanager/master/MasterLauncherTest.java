package dev.bobbin.resourcemanager.master;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.resourcemanager.ClusterFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MasterLauncherTest implements MasterContainers {
    private final AtomicInteger starts = new AtomicInteger();
    private final List<String> stops = new CopyOnWriteArrayList<>();
    private volatile Callable<Optional<String>> node = Optional::empty;
    private ClusterFixture running;
    private MasterLauncher launcher;
    private Submission submission;

    @Override
    public Optional<String> start(Grant master, Submission submitted, long submittedAt) throws IOException {
        starts.incrementAndGet();
        try {
            return node.call();
        } catch (Exception e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void stop(Grant master, String user) {
        stops.add(user);
    }

    @BeforeEach
    void open(@TempDir Path conf) throws IOException {
        running = new ClusterFixture(conf, Map.of("yarn.resourcemanager.nodemanager-connect-retries", "2"));
        launcher = new MasterLauncher(running.loop, running.store, this, running.configuration.settings());
        running.loop.run(cluster -> cluster.listen(launcher));
        submission = running.newSubmission();
        NodeSpec spec = new NodeSpec(new NodeId("a", 1), 2, "/rack", "", Resources.of(8192, 8), "3.5.0");
        running.loop.run(cluster -> cluster.nodes().register(spec, NodeStatus.IDLE, Set.of()));
    }

    @AfterEach
    void close() {
        launcher.close();
        running.close();
    }

    @Test
    void aNodeThatDoesNotAnswerIsTriedAsOftenAsConfigured() {
        node = () -> {
            throw new IOException("Connection refused");
        };

        assertThat(diagnosticsOfFailure()).contains("on a:1: Connection refused");
        assertThat(starts).hasValue(3);
    }

    @Test
    void aRefusalIsFinal() {
        node = () -> Optional.of("No such service");

        assertThat(diagnosticsOfFailure()).contains("on a:1: No such service");
        assertThat(starts).hasValue(1);
    }

    @Test
    void aStopThatOvertakesTheStartIsSentAgain() {
        node = () -> {
            running.loop.run(cluster -> cluster.clients().kill(submission.id(), ""));
            await().until(() -> stops.size() == 1);
            return Optional.empty();
        };

        running.loop.run(cluster -> cluster.clients().submit(submission));

        await().untilAsserted(() -> assertThat(stops).containsExactly("ada", "ada"));
    }

    private String diagnosticsOfFailure() {
        running.loop.run(cluster -> cluster.clients().submit(submission));
        return await().until(
                        () -> running.loop
                                .call(cluster -> cluster.reports().outline(submission.id()))
                                .orElseThrow(),
                        application -> application.state().isFinal())
                .diagnostics();
    }
}
