package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.policy.OutcomeFigures.Idle;
import dev.bobbin.kernel.policy.OutcomeFigures.Starved;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the kernel counts as starvation, as idle room, and as time under load. */
class OutcomeMeterTest extends KernelTest {
    private static final Scheduler BY_GUARANTEE = new Scheduler() {
        @Override
        public Rank rank(QueueView queue) {
            return new Rank(queue.used().dominantShareOf(queue.entitlement().guarantee()), 0);
        }
    };

    private static final Scheduler ASLEEP = new Scheduler() {
        @Override
        public Optional<Proposal> propose(PartitionView partition) {
            return Optional.of(new Proposal.Wake(partition.now() + 60_000));
        }
    };

    /** Ties go to the first queue, so this plan's own scheduler serves {@code root.a} for as long as that wants anything. */
    @BeforeEach
    void divide() {
        cluster.use("in-order", new Plan(Map.of("root.a", 1.0, "root.b", 1.0, "root.small", 0.05)) {
            @Override
            double guaranteeOf(String queue) {
                return queue.equals("root.small") ? 0.05 : 0.4;
            }
        });
        cluster.addNodes(10, room(10));
    }

    private OutcomeFigures twentySeconds(Runnable each) {
        cluster.kernel().policies().restartFigures();
        for (int second = 0; second < 20; second++) {
            each.run();
            cluster.elapse(Duration.ofSeconds(1));
        }
        return cluster.kernel().policies().takeFigures();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aQueueThatIsPassedOverStarvesWhateverTheSizeOfItsContainers(int size) {
        TestApplication first = running("root.a", 1000);
        cluster.submit("bob", "root.b").ask(room(size), 100);
        cluster.use("b-last", new Scheduler() {
            @Override
            public Rank rank(QueueView queue) {
                return new Rank(queue.path().equals("root.b") ? 1 : 0, 0);
            }
        });

        Starved starved = twentySeconds(() -> first.complete(2)).starved();

        assertThat(starved.queue()).isEqualTo("root.b");
        assertThat(starved.time()).isGreaterThan(Duration.ofSeconds(15));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void oneThatIsServedInItsTurnDoesNot(int size) {
        TestApplication first = running("root.a", 1000);
        cluster.submit("bob", "root.b").ask(room(size), 100);
        cluster.use("by-guarantee", BY_GUARANTEE);

        assertThat(twentySeconds(() -> first.complete(2)).starved()).isEqualTo(Starved.NONE);
    }

    @Test
    void norDoesOneThatWaitsWhileNothingEnds() {
        running("root.a", 1000);
        cluster.submit("bob", "root.b").ask(ONE, 100);

        OutcomeFigures figures = twentySeconds(() -> {});

        assertThat(figures.starved()).isEqualTo(Starved.NONE);
        assertThat(figures.idle()).isEqualTo(Idle.NONE);
        assertThat(figures.busy()).isEqualTo(Duration.ofSeconds(20));
    }

    @Test
    void norOneThatHasItsGuarantee() {
        running("root.b", 40);
        TestApplication first = running("root.a", 1000);
        cluster.submit("bob", "root.b").ask(ONE, 100);

        assertThat(twentySeconds(() -> first.complete(2)).starved()).isEqualTo(Starved.NONE);
    }

    @ParameterizedTest
    @ValueSource(ints = {15, 50, 3000})
    void idleRoomIsWhatTheWaitingWorkWouldTake(int waiting) {
        running("root.a", 30);
        cluster.use("asleep", ASLEEP);
        cluster.submit("bob", "root.b").ask(ONE, waiting);

        OutcomeFigures figures = twentySeconds(() -> {});

        assertThat(figures.idleShare()).isCloseTo(Math.min(70, waiting) / 100.0, within(0.01));
        assertThat(figures.idle().time()).isEqualTo(Duration.ofSeconds(20));
    }

    @Test
    void nothingCountsForOrAgainstAPolicyWhileNodesComeBack() {
        TestApplication application = running("root.a", 1);
        TestNode back = cluster.addNode(room(100));
        cluster.restart();
        back.register();
        application.register();
        cluster.kernel().policies().restartFigures();
        application.ask(ONE, 2);
        cluster.elapse(Duration.ofSeconds(1));
        cluster.use("asleep", ASLEEP);
        application.ask(ONE, 50);
        cluster.elapse(Duration.ofSeconds(8));

        OutcomeFigures figures = cluster.kernel().policies().takeFigures();

        assertThat(application.containers()).hasSize(2);
        assertThat(figures.idle()).isEqualTo(Idle.NONE);
        assertThat(figures.busy()).isZero();
        assertThat(figures.observed()).isZero();

        cluster.kernel().policies().restartFigures();
        cluster.use("by-guarantee", BY_GUARANTEE);
        cluster.elapse(Duration.ofMillis(500));
        assertThat(cluster.kernel().policies().takeFigures())
                .matches(later -> later.granted() > 0 && later.busy().isZero());
    }

    @Test
    void roomThatALimitLeavesIdleIsNoneAndNoLoadEither() {
        running("root.small", 1000);

        OutcomeFigures figures = twentySeconds(() -> {});

        assertThat(figures.idle()).isEqualTo(Idle.NONE);
        assertThat(figures.busy()).isZero();
    }
}
