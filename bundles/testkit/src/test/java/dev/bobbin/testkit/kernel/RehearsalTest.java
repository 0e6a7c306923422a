package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RehearsalTest extends KernelTest {
    private Snapshot snapshot() {
        return Snapshot.from(cluster.kernel().beginSnapshot());
    }

    private static PreparedPolicy prepared(Scheduler scheduler) {
        return new PreparedPolicy.OfScheduler("candidate", scheduler, scheduler.queuePlan());
    }

    @Test
    void aReplicaHasTheSameQueuesSharesAndUsage() {
        cluster.use("plan", new Plan(Map.of("root.a", 0.25, "root.b", 1.0))).addNodes(3, room(4));
        running("a", 5);
        cluster.submit("bob", "b", room(2));
        cluster.settle();

        Rehearsal rehearsal = snapshot().rehearse();

        assertThat(rehearsal.queues()).containsExactly(Map.entry("", cluster.queue("root")));
        assertThat(rehearsal.run(Duration.ofSeconds(5)).granted()).isEmpty();
    }

    @Test
    void aCandidatesDecisionsStayInTheReplica() {
        cluster.use("plan", new Plan(Map.of("root.a", 0.25, "root.b", 1.0))).addNodes(3, room(4));
        TestApplication limited = running("a", 5);
        TestApplication homeless = running("b", 1);
        QueueReport before = cluster.queue("root");
        Rehearsal rehearsal = snapshot().rehearse();

        rehearsal.adopt(prepared(new Plan(Map.of("root.a", 1.0))));

        assertThat(rehearsal.assignments())
                .containsExactly(
                        Map.entry(limited.id(), new Rehearsal.Assignment("root.a", false)),
                        Map.entry(homeless.id(), new Rehearsal.Assignment("root.b", true)));
        assertThat(rehearsal.run(Duration.ZERO).granted())
                .extracting(grant -> grant.id().number())
                .containsExactly(4L, 5L);
        assertThat(cluster.settle().queue("root")).isEqualTo(before);
    }

    @Test
    void itShowsWhatWouldBePreemptedAndWhatFails() {
        cluster.use("plan", new Plan(Map.of("root.a", 1.0, "root.b", 1.0))).addNode(room(2));
        TestApplication holder = running("a", 2);
        running("b", 1);
        Snapshot snapshot = snapshot();
        Rehearsal preempting = snapshot.rehearse();
        Rehearsal idle = snapshot.rehearse();

        preempting.adopt(prepared(new Scheduler() {
            @Override
            public List<Proposal> review(PartitionView partition) {
                AskView ask = partition
                        .leaves()
                        .get(1)
                        .applications()
                        .iterator()
                        .next()
                        .asks()
                        .get(0);
                List<Proposal.Donor> donors =
                        List.of(new Proposal.Donor(partition.leaves().get(0), Resources.NONE));
                return List.of(new Proposal.Reclaim(ask, 1, donors, Duration.ofSeconds(15)));
            }
        }));
        idle.adopt(prepared(new Scheduler() {
            @Override
            public Optional<Proposal> propose(PartitionView partition) {
                return Optional.empty();
            }
        }));
        idle.release(0.1);

        assertThat(preempting.run(Duration.ofSeconds(5)).preempted())
                .containsExactly(holder.containers().get(1));
        assertThat(idle.run(Duration.ofSeconds(5)).failures())
                .singleElement()
                .extracting(PolicyReport.Failure::cause)
                .asString()
                .contains("placed nothing");
    }

    @Test
    void theClusterMayChangeBetweenTheSlicesOfASnapshot() {
        List<TestNode> nodes = cluster.addNodes(60, room(100));
        TestApplication leaving = cluster.submit("alice", "default").ask(ONE, 5000);
        cluster.settle();
        Snapshot.Builder builder = cluster.kernel().beginSnapshot();
        assertThat(builder.proceed()).isEmpty();

        leaving.finish();
        nodes.get(59).reportHealth(false);
        TestApplication arriving = cluster.submit("bob", "default").ask(ONE, 7);
        Rehearsal rehearsal = Snapshot.from(builder).rehearse();

        assertThat(rehearsal.assignments()).containsOnlyKeys(arriving.id());
        assertThat(rehearsal.run(Duration.ZERO).granted()).hasSize(7);
    }

    @Test
    void itsOwnLoadIsInEveryQueueOfAnEmptyCluster() {
        Rehearsal rehearsal = snapshot().rehearseVacant();
        rehearsal.adopt(prepared(new Plan(Map.of("root.a", 0.3, "root.b", 0.3, "root.c", 0.3)) {
            @Override
            public Rank rank(ApplicationView application) {
                return Rank.of(application.used().memory());
            }
        }));

        rehearsal.addLoad();

        List<Grant> granted = rehearsal.run(Duration.ofSeconds(1)).granted();
        Map<ApplicationId, Rehearsal.Assignment> queues = rehearsal.assignments();
        assertThat(granted.stream()
                        .map(grant -> queues.get(grant.id().application()).queue()))
                .contains("root.a", "root.b", "root.c");
        assertThat(granted.stream().map(Grant::size)).contains(room(1), room(2), room(3));
        assertThat(granted).anyMatch(Grant::isMaster);
    }

    /** How often a rehearsal of a sample calls its scheduler, which grows with its nodes, applications and containers. */
    private int callsInASampleOf(int nodes) {
        cluster = TestCluster.in(conf);
        cluster.addNodes(nodes, room(100));
        IntStream.range(0, nodes / 10)
                .forEach(count -> cluster.submit("alice", "default").ask(ONE, 2000));
        cluster.settle();
        AtomicInteger calls = new AtomicInteger();
        Rehearsal rehearsal = Snapshot.from(cluster.kernel().beginSample()).rehearse();
        rehearsal.adopt(prepared(new Scheduler() {
            @Override
            public Optional<Proposal> propose(PartitionView partition) {
                calls.incrementAndGet();
                return Scheduler.super.propose(partition);
            }
        }));
        assertThat(rehearsal.queues().get("").usage().containers()).isEqualTo(5000);
        rehearsal.release(0.1);
        assertThat(rehearsal.run(Duration.ofSeconds(1)).granted()).hasSize(500);
        return calls.get();
    }

    @Test
    void aSampleOfTenTimesTheClusterTakesNoMoreWork() {
        assertThat(callsInASampleOf(500)).isEqualTo(callsInASampleOf(50));
    }
}
