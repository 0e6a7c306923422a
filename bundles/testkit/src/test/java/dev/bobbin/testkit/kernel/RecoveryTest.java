package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest extends KernelTest {
    private Resources used() {
        return cluster.kernel().reports().cluster().usage().used();
    }

    @Test
    void runningContainersAreAdoptedAndTheirEndsReachTheMaster() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = running("default", 3);
        List<Grant> held = application.containers();

        cluster.restart();
        assertRefused(KernelException.Fault.NOT_REGISTERED, "", application::heartbeat);
        node.exit(held.get(0).id(), 7);
        node.register();
        application.register();
        node.exit(held.get(1).id(), 8);

        assertThat(application.completions())
                .extracting(Completion::id, Completion::exitStatus)
                .containsExactly(tuple(held.get(0).id(), 7), tuple(held.get(1).id(), 8));
        assertThat(node.running()).containsExactly(held.get(2).id());
        assertThat(used()).isEqualTo(ONE);
        cluster.settle();
    }

    @Test
    void theRoomOfEachNodeIsGrantedAsItComesBackAndIdsAreNew() {
        List<TestNode> nodes = cluster.addNodes(2, room(2));
        TestApplication application = running("default", 2);
        List<ContainerId> before =
                application.containers().stream().map(Grant::id).toList();

        cluster.restart();
        application.register();
        application.ask(ONE, 3);
        nodes.get(0).register();
        cluster.settle();
        assertThat(application.containers()).hasSize(2 - nodes.get(0).running().size());

        nodes.get(1).register();
        cluster.settle();
        assertThat(application.containers()).hasSize(2).map(Grant::id).doesNotContainAnyElementsOf(before);
    }

    @Test
    void aNodeThatStaysAwayHoldsALimitedQueueUpOnlyForTheWait() {
        cluster.use("plan", new Plan(Map.of("root.half", 0.5)));
        List<TestNode> nodes = cluster.addNodes(2, room(4));
        TestApplication application = running("root.half", 1);

        cluster.restart();
        application.register();
        application.ask(ONE, 1);
        nodes.get(0).register();
        cluster.elapse(Duration.ofMillis(9_999));
        assertThat(application.containers()).isEmpty();
        assertThat(application.report().diagnostics()).contains("has restarted, and waits for 1 nodes");
        cluster.elapse(Duration.ofMillis(1));
        assertThat(application.containers()).hasSize(1);
    }

    @Test
    void anAskWaitsForAHostThatItPrefers() {
        List<TestNode> nodes = cluster.addNodes(3, room(4));
        TestApplication local = running("default", 0);
        cluster.restart();
        local.register();
        AskRow one = AskRow.anywhere(1, ONE, 1);
        local.ask(one, one.at("host2", 1, true), one.at(TestCluster.DEFAULT_RACK, 1, true));
        nodes.get(0).register();
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(local.containers()).isEmpty();

        nodes.get(1).register();
        cluster.settle();
        assertThat(hosts(local.containers())).containsExactly("host2");
    }

    @Test
    void aManagedMasterKeepsItsAttemptAndOneThatDiedUnseenIsReplaced() {
        TestNode node = cluster.addNode(room(4));
        TestApplication lasting = cluster.submit("ann", "default", ONE);
        TestApplication dying = cluster.submit("bob", "default", ONE);
        cluster.settle();
        lasting.startMaster();
        dying.startMaster();

        cluster.restart();
        dying.exitMaster(1);
        node.register();
        lasting.register();
        cluster.settle();

        assertThat(lasting.attempt().id().number()).isEqualTo(1);
        assertThat(lasting.report().state()).isEqualTo(ApplicationReport.State.RUNNING);
        assertThat(dying.attempt().id().number()).isEqualTo(2);
        assertThat(dying.attempt().master()).isPresent();
    }

    @Test
    void waitingAndEndedApplicationsAreBack() {
        TestApplication waiting = cluster.submit("ann", "default", ONE);
        TestApplication killed = cluster.submit("bob", "default", ONE);
        cluster.kernel().clients().kill(killed.id(), "enough");
        ApplicationReport end = killed.report();

        cluster.restart().addNode(room(4));
        cluster.settle();

        assertThat(waiting.attempt().master()).isPresent();
        assertThat(killed.report()).isEqualTo(end);
    }

    @Test
    void aMasterThatHadFinishedIsNotRunAgain() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = cluster.submit("ann", "default", ONE);
        cluster.settle();
        application.startMaster();
        application.finish();

        cluster.restart();
        application.exitMaster(0);
        node.register();
        cluster.settle();

        assertThat(application.report().state()).isEqualTo(ApplicationReport.State.FINISHED);
        assertThat(application.report().finalStatus()).isEqualTo(FinalStatus.SUCCEEDED);
    }

    /** The cluster audits its ledger at each step. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
    void restartsAtRandomLoseNoContainerRepeatNoIdAndOverfillNoNode(int seed) {
        Random random = new Random(seed);
        List<TestNode> nodes = new ArrayList<>(cluster.addNodes(4, room(5)));
        List<TestApplication> applications =
                List.of(running("default", 0), running("default", 0), running("default", 0));
        Set<ContainerId> granted = new HashSet<>();
        Map<ContainerId, Grant> running = new LinkedHashMap<>();
        for (int step = 0; step < 300; step++) {
            int dice = random.nextInt(10);
            if (dice < 5) {
                applications.get(random.nextInt(applications.size())).ask(ONE, 1 + random.nextInt(3));
            } else if (dice < 9 && !running.isEmpty()) {
                Grant ending = running.remove(List.copyOf(running.keySet()).get(random.nextInt(running.size())));
                cluster.nodeOf(ending).exit(ending.id(), 0);
            } else {
                cluster.restart();
                Collections.shuffle(nodes, random);
                nodes.subList(0, 2).forEach(TestNode::register);
                applications.forEach(TestApplication::register);
                cluster.settle();
                nodes.subList(2, 4).forEach(TestNode::register);
            }
            cluster.settle();
            for (TestApplication application : applications) {
                for (Grant grant : application.heartbeat().granted()) {
                    assertThat(granted.add(grant.id())).isTrue();
                    running.put(grant.id(), grant);
                    cluster.nodeOf(grant).start(grant);
                }
            }
            nodes.forEach(TestNode::heartbeat);
            assertThat(nodes)
                    .allMatch(node -> node.running().size() <= 5)
                    .flatMap(TestNode::running)
                    .containsExactlyInAnyOrderElementsOf(running.keySet());
            assertThat(used()).isEqualTo(room(running.size()));
        }
    }
}
