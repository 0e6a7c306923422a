package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How often the kernel asks the policies after an event does not grow with the applications that wait. */
class CostOfBacklogsTest extends Scenario {
    private static final Resources TASK = gigabytes(1, 1);
    private static final int USERS = 5;

    private WatchedRules rules;
    private TestCluster cluster;

    private void start(String scheduler) {
        rules = new WatchedRules(scheduler(scheduler), conf);
        cluster = start(Map.of()).use("watched", rules.scheduler());
        cluster.addNode(gigabytes(100, 100));
    }

    private long callsFor(Runnable event, String method) {
        cluster.settle();
        long before = rules.calls(method);
        event.run();
        cluster.settle();
        return rules.calls(method) - before;
    }

    private static void assertFlat(IntToLongFunction callsAmong) {
        assertThat(callsAmong.applyAsLong(1500)).isPositive().isEqualTo(callsAmong.applyAsLong(150));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            capacity | maximum-am-resource-percent=0.1         |
            capacity | root.default.user-limit-factor=0.1      |
            capacity | root.default.max-parallel-apps=5        |
            capacity | user.max-parallel-apps=1                |
            fair     | maximum-applications=1                  | <queueMaxAMShareDefault>0.1</queueMaxAMShareDefault>
            fair     | maximum-applications=1                  | <queueMaxAppsDefault>5</queueMaxAppsDefault>
            fair     | maximum-applications=1                  | <userMaxAppsDefault>1</userMaxAppsDefault>
            """)
    void aMastersEndAndAReview(String scheduler, String setting, String element) throws IOException {
        writeQueues("root.queues=default", "root.default.capacity=100", setting);
        Files.writeString(
                conf.resolve("fair-scheduler.xml"),
                "<allocations>" + (element == null ? "" : element) + "</allocations>");

        assertFlat(waiting -> {
            start(scheduler);
            TestApplication first = cluster.submit("user0", "root.default", TASK);
            for (int index = 1; index < waiting; index++) {
                cluster.submit("user" + index % USERS, "root.default", TASK);
            }
            int running = cluster.settle().queue("root").usage().containers();

            long calls = callsFor(
                    () -> {
                        cluster.kernel().clients().kill(first.id(), "done");
                        cluster.elapse(Duration.ofSeconds(2));
                    },
                    "limit");

            assertThat(cluster.queue("root").usage().containers()).isEqualTo(running);
            return calls;
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"fifo", "fair"})
    void aContainersEndBehindAUserAtTheLimit(String ordering) throws IOException {
        writeQueues(
                "root.queues=default",
                "root.default.capacity=100",
                "maximum-applications=100000",
                "root.default.minimum-user-limit-percent=10",
                "root.default.ordering-policy=" + ordering);

        assertFlat(waiting -> {
            start("capacity");
            for (int index = 0; index < waiting; index++) {
                cluster.submit("heavy", "default").ask(TASK, 1);
            }
            TestApplication light = cluster.submit("light", "default").ask(TASK, ENDLESS);
            cluster.settle();
            return callsFor(() -> light.complete(1), "limit");
        });
    }

    @Test
    void aNewQueueHasNoOtherApplicationRankedAgain() throws IOException {
        Files.writeString(conf.resolve("fair-scheduler.xml"), "<allocations/>");

        assertFlat(waiting -> {
            start("fair");
            for (int index = 0; index < waiting; index++) {
                cluster.submit("crowd", "default", TASK);
            }
            return callsFor(() -> cluster.submit("newcomer", "default", TASK), "rank");
        });
    }
}
