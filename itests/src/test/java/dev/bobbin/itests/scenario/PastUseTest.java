package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The schedulers that remember, on the queues of Capacity. */
class PastUseTest extends Scenario {
    private static final Resources ONE = gigabytes(1, 1);

    private static int held(TestApplication application) {
        return application.containers().size();
    }

    @ParameterizedTest
    @ValueSource(strings = {"decay", "least-attained"})
    void guaranteesMaximumsAndUserLimitsHold(String name) throws IOException {
        writeQueues(
                "root.queues=a,b,c",
                "root.a.capacity=10",
                "root.a.maximum-capacity=15",
                "root.a.user-limit-factor=10",
                "root.b.capacity=20",
                "root.c.capacity=70",
                "root.c.user-limit-factor=10");
        TestCluster cluster = start(Map.of()).use(scheduler(name));
        List<TestApplication> all = Stream.of("a", "b", "c")
                .map(queue -> cluster.submit("user", queue).ask(ONE, ENDLESS))
                .toList();
        cluster.addNode(ONE.scale(100));
        cluster.settle();
        assertThat(all).extracting(PastUseTest::held).containsExactly(10, 20, 70);

        all.get(2).finish();
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(held(all.get(0))).isEqualTo(15);
        // As in Hadoop, a user may pass the limit by one container.
        assertThat(held(all.get(1))).isEqualTo(21);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void leastAttainedPreemptsOnlyWhereTheQueueFileAllows(boolean isProtected) throws IOException {
        writeQueues("root.queues=a", "root.a.capacity=100", "root.a.disable_preemption=" + isProtected);
        TestCluster cluster = start(Map.of("yarn.resourcemanager.scheduler.monitor.enable", "true"))
                .use(scheduler("least-attained"));
        cluster.addNode(ONE.scale(20));
        cluster.submit("alice", "a").ask(ONE, 20);
        cluster.elapse(Duration.ofMinutes(1));
        TestApplication young = cluster.submit("bob", "a").ask(ONE, 1);
        cluster.elapse(Duration.ofSeconds(20));

        assertThat(held(young)).isEqualTo(isProtected ? 0 : 1);
    }
}
