package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.NodeOrders;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.ApplicationReport.State;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AttemptsTest extends KernelTest {
    private static final List<AskRow> MASTER = List.of(AskRow.anywhere(0, ONE, 1));

    private TestApplication started(Submission.Retries retries) {
        TestApplication application = cluster.submit("alice", "default", MASTER, retries);
        cluster.settle();
        application.startMaster();
        return application;
    }

    private void failMaster(TestApplication application, int exitStatus) {
        application.exitMaster(exitStatus);
        cluster.settle();
    }

    @Test
    void aManagedApplicationRunsToItsEndAndItsNodeCleansUp() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = started(Submission.Retries.DEFAULT).ask(ONE, 1);
        cluster.settle();
        Grant task = application.containers().get(0);
        node.start(task);
        assertThat(task.id().toString()).endsWith("_0001_01_000002");

        cluster.elapse(Duration.ofSeconds(10));
        application.finish();
        assertThat(application.report().state()).isEqualTo(State.FINISHED);
        assertThat(node.heartbeat().orElseThrow().kill())
                .as("the master may still be cleaning up")
                .isEmpty();

        ContainerId master = application.attempt().master().orElseThrow().id();
        NodeStatus exited = new NodeStatus(true, "", List.of(task.id()), List.of(new Completion(master, 0, "")));
        assertThat(cluster.kernel().nodes().heartbeat(node.spec().id(), exited))
                .contains(new NodeOrders(
                        List.of(task.id()),
                        List.of(master),
                        List.of(application.id()),
                        List.of(),
                        Duration.ofSeconds(1)));
        assertThat(application.report().finalStatus()).isEqualTo(FinalStatus.SUCCEEDED);
        assertThat(application.report().resourceSeconds()).isEqualTo(room(20));
        assertThat(cluster.queue("root").usage()).isEqualTo(Usage.NONE);
    }

    @Test
    void aMasterWaitsForANodeAndSaysSo() {
        TestApplication application = cluster.submit("alice", "default", ONE);
        cluster.settle();
        assertThat(application.report().diagnostics()).contains("not yet activated", "no node is registered");

        cluster.addNode(room(1));
        cluster.settle();
        assertThat(application.attempt().state()).isEqualTo(AttemptReport.State.ALLOCATED);
        assertThat(application.report().diagnostics()).isEmpty();
    }

    @Test
    void aMasterThatExitsWithoutUnregisteringHasFailedEvenWithStatusZero() {
        cluster.addNode(room(4));
        TestApplication application = started(Submission.Retries.DEFAULT);

        failMaster(application, 0);
        assertThat(application.report().state()).isEqualTo(State.ACCEPTED);
        assertThat(application.attempt().master().orElseThrow().id().toString()).endsWith("_02_000001");

        failMaster(application, 3);
        assertThat(application.report().state()).isEqualTo(State.FAILED);
        assertThat(application.report().diagnostics()).contains("failed 2 times", "exitCode: 3");
    }

    @Test
    void unregisteringAsFailedIsNotRetried() {
        cluster.addNode(room(4));
        TestApplication application = started(Submission.Retries.DEFAULT);

        cluster.kernel().masters().finish(application.attempt().id(), FinalStatus.FAILED, "bad input", "");
        failMaster(application, 1);

        assertThat(application.report().state()).isEqualTo(State.FINISHED);
        assertThat(application.report().finalStatus()).isEqualTo(FinalStatus.FAILED);
        assertThat(application.attempt().id().number()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {-100, -101, -102, -106})
    void theClustersOwnFaultsDoNotCountAgainstTheLimit(int exitStatus) {
        cluster.addNode(room(4));
        TestApplication application = started(Submission.Retries.DEFAULT);
        TestApplication single = started(new Submission.Retries(1, Optional.empty(), false));

        for (int failure = 0; failure < 5; failure++) {
            failMaster(application, exitStatus);
        }
        failMaster(single, exitStatus);

        assertThat(application.attempt().id().number()).isEqualTo(6);
        assertThat(single.report().state()).as("a limit of one never retries").isEqualTo(State.FAILED);
    }

    @Test
    void theClusterCapsTheLimitAndOldFailuresAreForgotten() {
        cluster.addNode(room(4));
        TestApplication application = started(new Submission.Retries(9, Optional.of(Duration.ofSeconds(30)), false));

        failMaster(application, 1);
        cluster.elapse(Duration.ofSeconds(31));
        failMaster(application, 1);
        assertThat(application.report().state()).isEqualTo(State.ACCEPTED);

        failMaster(application, 1);
        assertThat(application.report().state()).isEqualTo(State.FAILED);
    }

    @Test
    void theNextMasterAvoidsTheHostOfAFailedOne() {
        cluster.addNodes(10, room(4));
        TestApplication application = started(Submission.Retries.DEFAULT);
        NodeId first = application.attempt().master().orElseThrow().node();

        failMaster(application, 1);

        assertThat(application.attempt().master().orElseThrow().node()).isNotEqualTo(first);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void runningContainersPassToTheNextAttemptOnlyIfAskedFor(boolean keep) {
        TestNode node = cluster.addNode(room(4));
        TestApplication application =
                started(new Submission.Retries(2, Optional.empty(), keep)).ask(ONE, 2);
        cluster.settle();
        List<Grant> tasks = application.containers();
        tasks.forEach(node::start);
        node.exit(tasks.get(1).id(), 7);
        application.heartbeat();

        failMaster(application, 1);

        assertThat(application.startMaster().inherited()).isEqualTo(keep ? tasks.subList(0, 1) : List.of());
        assertThat(node.running().contains(tasks.get(0).id())).isEqualTo(keep);
        assertThat(application.heartbeat().completed())
                .as("what the last master may have missed")
                .hasSize(keep ? 1 : 0);
    }

    @Test
    void aSilentMasterExpiresAndOneThatCallsDoesNot() {
        TestApplication silent = cluster.submit("alice", "default");
        TestApplication talking = cluster.submit("alice", "default");

        cluster.elapse(Duration.ofMinutes(10));
        talking.heartbeat();
        cluster.elapse(Duration.ofMinutes(5));

        assertThat(silent.report().state()).isEqualTo(State.FAILED);
        assertThat(silent.report().diagnostics()).contains("not heard from for 900 s");
        assertThat(talking.report().state()).isEqualTo(State.RUNNING);
    }

    @Test
    void aKillFreesEverythingAndTellsTheListenerToStopTheMaster() {
        List<Optional<Grant>> stopped = new ArrayList<>();
        cluster.kernel().listen(new ClusterListener() {
            @Override
            public void attemptEnded(AttemptId attempt, Optional<Grant> master) {
                stopped.add(master);
            }
        });
        TestNode node = cluster.addNode(room(2));
        TestApplication application = started(Submission.Retries.DEFAULT).ask(ONE, 5);
        cluster.settle();

        cluster.kernel().clients().kill(application.id(), "by alice");
        cluster.kernel().clients().kill(application.id(), "again");

        assertThat(application.report().state()).isEqualTo(State.KILLED);
        assertThat(application.report().diagnostics()).isEqualTo("by alice");
        assertThat(stopped).containsExactly(application.attempt().master());
        assertThat(node.heartbeat().orElseThrow().kill()).hasSize(1);
        assertThat(cluster.queue("root").usage()).isEqualTo(Usage.NONE);
        assertRefused(Fault.UNKNOWN_ATTEMPT, "has ended", application::heartbeat);
    }

    @Test
    void onlyTheLatestLifetimeKills() {
        TestApplication application = cluster.submit("alice", "default");
        cluster.kernel().clients().expireAt(application.id(), cluster.now() + 1000);
        cluster.kernel().clients().expireAt(application.id(), cluster.now() + 5000);

        cluster.elapse(Duration.ofMillis(4999));
        assertThat(application.report().state()).isEqualTo(State.RUNNING);
        cluster.elapse(Duration.ofMillis(1));
        assertThat(application.report().state()).isEqualTo(State.KILLED);
    }

    @Test
    void aMasterRegistersOnceAndBeforeItAsks() {
        TestApplication application = cluster.submit("alice", "default", List.of(), Submission.Retries.DEFAULT);

        assertRefused(Fault.NOT_REGISTERED, "not registered", application::heartbeat);
        application.register();
        assertRefused(Fault.ALREADY_REGISTERED, "already registered", application::register);
    }

    @Test
    void aBadQueueFailsTheApplicationAndABadMasterIsRefused() {
        assertThat(cluster.submit("alice", "nowhere").report().diagnostics()).contains("unknown queue: nowhere");
        assertThat(cluster.submit("alice", "root").report().diagnostics()).contains("parent queue");
        assertRefused(
                Fault.INVALID_RESOURCE,
                "yarn.scheduler.maximum-allocation-mb",
                () -> cluster.submit("alice", "default", Resources.of(9000, 1)));

        assertThat(cluster.kernel().reports().applications())
                .extracting(ApplicationReport::state)
                .containsExactly(State.FAILED, State.FAILED);
    }

    @Test
    void onlyTheLatestFinishedApplicationsAreRememberedButAllAreCounted() {
        cluster = TestCluster.in(conf, Map.of("yarn.resourcemanager.max-completed-applications", "2"));
        List<TestApplication> applications = Stream.generate(() -> cluster.submit("alice", "default"))
                .limit(4)
                .toList();

        applications.subList(1, 4).forEach(TestApplication::finish);

        assertThat(cluster.kernel().reports().applications())
                .extracting(report -> report.id().sequence())
                .containsExactly(1, 3, 4);
        assertThat(cluster.kernel().reports().cluster().applications()).containsEntry(State.FINISHED, 3);
    }

    @Test
    void aHostIsNotAvoidedIfAllTheNodesAreOnIt() {
        for (int port = 1; port <= 10; port++) {
            cluster.kernel()
                    .nodes()
                    .register(
                            new NodeSpec(new NodeId("only", port), 0, "/rack", "", room(1), ""),
                            NodeStatus.IDLE,
                            Set.of());
        }
        TestApplication application = cluster.submit("alice", "default", ONE);
        cluster.settle();

        cluster.kernel().masters().launchFailed(application.attempt().id(), "x".repeat(100_000));
        cluster.settle();

        assertThat(application.attempt().master().orElseThrow().id().attempt().number())
                .isEqualTo(2);
        assertThat(cluster.kernel().reports().attempts(application.id()).get(0).diagnostics())
                .hasSizeLessThan(70_000);
    }
}
