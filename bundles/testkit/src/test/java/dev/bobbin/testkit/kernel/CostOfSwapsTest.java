package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.testkit.TestApplication;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No turn after a swap grows with the cluster. Here the clock moves by a millisecond for every hundred calls into the new policy. */
class CostOfSwapsTest extends KernelTest {
    private int calls;

    private void call() {
        if (++calls % 100 == 0) {
            cluster.stall(Duration.ofMillis(1));
        }
    }

    private int callsInLongestTurn() {
        int most = 0;
        boolean workRemains = true;
        while (workRemains) {
            int before = calls;
            workRemains = cluster.kernel().advance() <= cluster.now();
            most = Math.max(most, calls - before);
        }
        return most;
    }

    private List<TestApplication> waiting(int count) {
        return Stream.generate(() -> cluster.submit("alice", "default").ask(ONE, 1))
                .limit(count)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 3000})
    void applicationsAreRankedOverSeveralTurnsAndNoneIsServedBeforeAllAre(int count) {
        TestApplication last = waiting(count).get(count - 1);
        cluster.settle();

        cluster.use("newest first", new Scheduler() {
            @Override
            public Rank rank(ApplicationView application) {
                call();
                return Rank.of(-application.arrival());
            }
        });
        cluster.addNode(room(1));

        assertThat(callsInLongestTurn()).isBetween(100, 250);
        assertThat(last.containers()).hasSize(1);
    }

    @Test
    void ranksThatAreAlwaysStaleDoNotKeepTheSchedulerFromItsTurn() {
        cluster.use("restless", new Scheduler() {
            @Override
            public long rankStaleAt(ApplicationView application) {
                return 0;
            }
        });
        cluster.addNode(room(1));
        TestApplication first = waiting(100).get(0);

        cluster.settle();

        assertThat(first.containers()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {500, 5000})
    void nodesAreMeasuredOverSeveralTurns(int count) {
        cluster.addNodes(count, room(1));
        TestApplication application = cluster.submit("alice", "default").ask(ONE, 100);

        cluster.kernel().policies().adopt(new PreparedPolicy.OfRanker("slow", Ranker.byNode(node -> {
            call();
            return 0;
        })));

        assertThat(callsInLongestTurn()).isBetween(100, 500);
        assertThat(application.containers()).hasSize(100);
    }
}
