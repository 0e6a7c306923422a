package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.config.Configuration;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How often the kernel calls the scheduler to fill the room that one container leaves does not grow with those who want it. */
class CostOfGrantsTest extends Scenario {
    private static final Resources TASK = gigabytes(1, 1);

    private long calls;

    private TestCluster start(String name) {
        Scheduler real = ((SchedulerPlugin) scheduler(name))
                .create(Configuration.load(conf).pluginContext(warning -> {}));
        return start(Map.of()).use("counting", (Scheduler) Proxy.newProxyInstance(
                Scheduler.class.getClassLoader(), new Class<?>[] {Scheduler.class}, (proxy, method, arguments) -> {
                    calls++;
                    return method.invoke(real, arguments);
                }));
    }

    private long callsToRefill(TestCluster cluster, TestApplication leaver) {
        cluster.settle();
        calls = 0;
        leaver.complete(1);
        cluster.settle();
        return calls;
    }

    /** Each application has its own user, and all want more than there is. */
    private long callsAmong(String scheduler, int applications, int queues) throws IOException {
        List<String> names = writeSiblings(queues, "maximum-applications=100000");
        TestCluster cluster = start(scheduler);
        cluster.addNode(gigabytes(2 * applications, 2 * applications));
        List<TestApplication> all = IntStream.range(0, applications)
                .mapToObj(index -> cluster.submit("user" + index, names.get(index % queues))
                        .ask(TASK, 3))
                .toList();
        long counted = callsToRefill(cluster, all.get(0));

        assertThat(cluster.queue("root").usage().containers()).isEqualTo(2 * applications);
        return counted;
    }

    private long callsAmongPartitions(int partitions) {
        TestCluster cluster = start("fifo");
        List<TestApplication> all = IntStream.range(0, partitions)
                .mapToObj(index -> {
                    String label = "p" + index;
                    cluster.addLabel(label, true).addNode(TestCluster.DEFAULT_RACK, label, TASK);
                    return cluster.submit("user", "default")
                            .ask(AskRow.anywhere(0, TASK, 3).in(label));
                })
                .toList();
        long counted = callsToRefill(cluster, all.get(0));

        assertThat(all).allMatch(application -> application.containers().size() == 1);
        return counted;
    }

    @Test
    void tenTimesThePartitionsCostNoMore() {
        long few = callsAmongPartitions(5);

        assertThat(callsAmongPartitions(50)).isPositive().isLessThanOrEqualTo(few);
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "fair", "decay", "least-attained", "backfill"})
    void tenTimesTheSiblingsCostNoMore(String scheduler) throws IOException {
        long few = callsAmong(scheduler, 20, 20);

        assertThat(callsAmong(scheduler, 200, 200)).isPositive().isLessThanOrEqualTo(few);
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "fair", "fifo", "decay", "least-attained", "backfill"})
    void tenTimesTheUsersCostNoMore(String scheduler) throws IOException {
        long few = callsAmong(scheduler, 20, 1);

        assertThat(callsAmong(scheduler, 200, 1)).isPositive().isLessThanOrEqualTo(few);
    }
}
