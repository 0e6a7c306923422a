package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.PolicyControl;
import dev.bobbin.cluster.WatchdogAccess;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.kernel.guard.Guarded;
import dev.bobbin.kernel.guard.WriterLease;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Loses the kernel's thread inside each call into a policy in turn, and has another take over. */
class TakeoverTest extends KernelTest {
    private int callsLeft;
    private Optional<Guarded> culprit = Optional.empty();

    /** Does to the calling thread what the watchdog would, when its turn has come. */
    private void perhapsLoseTheThread() {
        if (Thread.currentThread() instanceof WriterLease.Holder holder && callsLeft-- == 0) {
            WriterLease.Observation observation = holder.lease().observe().orElseThrow();
            assertThat(holder.lease().revoke(observation)).isTrue();
            culprit = Optional.of(observation.innermost());
        }
    }

    /** Places pairs together and preempts, so that policies are asked while drafts stand. */
    private final class Busy extends Plan {
        Busy() {
            super(Map.of("root.a", 1.0, "root.b", 1.0));
        }

        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            perhapsLoseTheThread();
            return applicant.queue().equals("new")
                    ? new QueueChoice.Created(QueueSpec.leaf("root.new"))
                    : super.choose(applicant, queues);
        }

        @Override
        public Optional<String> crowding(Applicant applicant, QueueView leaf) {
            perhapsLoseTheThread();
            return Optional.empty();
        }

        @Override
        public Optional<Refusal> limit(AskView ask) {
            perhapsLoseTheThread();
            return Optional.empty();
        }

        @Override
        public Optional<QueueLimits> limits(QueueView queue) {
            perhapsLoseTheThread();
            return Optional.of(QueueLimits.NONE);
        }

        @Override
        public Optional<Resources> headroom(ApplicationView application) {
            perhapsLoseTheThread();
            return Optional.empty();
        }

        @Override
        public Rank rank(ApplicationView application) {
            return Rank.of(application.queue().partition().share(application.used(), ONE));
        }

        @Override
        public Optional<Proposal> propose(PartitionView partition) {
            perhapsLoseTheThread();
            return partition
                    .root()
                    .nextAsk()
                    .map(ask -> new Proposal.Place(
                            Collections.nCopies(Math.min(2, ask.count()), new Placement(ask, Optional.empty()))));
        }

        @Override
        public List<Proposal> review(PartitionView partition) {
            List<Proposal.Donor> donors =
                    List.of(new Proposal.Donor(partition.leaves().get(0), Resources.NONE));
            return partition.leaves().get(1).applications().stream()
                    .flatMap(application -> application.asks().stream())
                    .<Proposal>map(ask -> new Proposal.Reclaim(ask, 1, donors, Duration.ofMinutes(1)))
                    .toList();
        }
    }

    private void arrange() {
        cluster = TestCluster.in(conf).use("busy", new Busy());
        cluster.addNodes(2, room(3));
        PolicyControl policies = cluster.kernel().policies();
        policies.adopt(new PreparedPolicy.OfRanker("ranker", (node, shape, demand) -> {
            perhapsLoseTheThread();
            return node.used().memory();
        }));
        policies.adopt(new PreparedPolicy.OfCalculator("calculator", new Calculator() {
            @Override
            public boolean enforces(ResourceType type) {
                return true;
            }

            @Override
            public double share(Resources part, Resources whole) {
                perhapsLoseTheThread();
                return part.dominantShareOf(whole);
            }

            @Override
            public Resources granted(Resources shape) {
                perhapsLoseTheThread();
                return shape;
            }
        }));
    }

    private void work(TestApplication first, TestApplication second) {
        cluster.kernel()
                .reports()
                .fit(new FitQuery(
                        User.named("carol"),
                        "new",
                        Optional.empty(),
                        Optional.of(ONE),
                        List.of(new FitQuery.Group(ONE, 2))));
        cluster.settle();
        first.heartbeat();
        second.ask(room(2), 1);
        cluster.elapse(Duration.ofSeconds(1));
    }

    @Test
    void theBooksAreStraightWhereverTheThreadIsLost() throws InterruptedException {
        Set<String> blamed = new TreeSet<>();
        for (int call = 0; ; call++) {
            arrange();
            TestApplication first = cluster.submit("alice", "a").ask(ONE, 6);
            TestApplication second = cluster.submit("bob", "b");
            callsLeft = call;
            culprit = Optional.empty();
            List<Throwable> thrown = new ArrayList<>();
            Thread writer = new WriterLease.Holder(() -> work(first, second), "writer");
            writer.setUncaughtExceptionHandler((thread, cause) -> thrown.add(cause));
            writer.start();
            writer.join();

            if (culprit.isEmpty()) {
                assertThat(thrown).isEmpty();
                assertThat(first.heartbeat().warned()).hasSize(2);
                break;
            }
            assertThat(thrown).singleElement().isInstanceOf(WriterLease.Revoked.class);
            WatchdogAccess.recover(cluster.kernel(), culprit.get(), "hung");

            assertThat(cluster.kernel().audit()).as("after call %d", call).isEmpty();
            assertThat(cluster.queue("root").children()).hasSize(2);
            assertThat(cluster.queue("root.a").usage().containers() % 2)
                    .as("half a pair")
                    .isZero();
            // Rules that hung before they had divided the nodes grant nothing until they are tried again.
            cluster.elapse(Duration.ofSeconds(5));
            assertThat(first.containers()).as("after call %d", call).hasSize(6);
            cluster.kernel()
                    .policies()
                    .current()
                    .failures()
                    .forEach(failure -> blamed.add(failure.isQueuePlan() ? "plan" : failure.name()));
        }
        assertThat(blamed).containsExactly("busy", "calculator", "plan", "ranker");
    }
}
