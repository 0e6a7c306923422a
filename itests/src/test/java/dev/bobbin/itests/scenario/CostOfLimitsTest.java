package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.UserView;
import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.config.Configuration;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the queue rules read for one call does not grow with the applications and users that wait, or with the queues. */
class CostOfLimitsTest extends Scenario {
    private static final Resources TASK = gigabytes(1, 1);
    private static final List<Class<?>> VIEWS =
            List.of(QueueView.class, UserView.class, ApplicationView.class, AskView.class, PartitionView.class);

    private final Map<Object, Object> counters = new IdentityHashMap<>();
    private boolean isCounting;
    private long reads;

    /** The same value, with each view in it counting the calls of its methods. */
    private Object counting(Object value) {
        if (value instanceof Optional<?> optional) {
            return optional.map(this::counting);
        }
        if (value instanceof Collection<?> all) {
            return all.stream().map(this::counting).toList();
        }
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .collect(Collectors.toMap(Map.Entry::getKey, entry -> counting(entry.getValue())));
        }
        for (Class<?> view : VIEWS) {
            if (view.isInstance(value)) {
                return counters.computeIfAbsent(
                        value,
                        unused -> Proxy.newProxyInstance(
                                view.getClassLoader(), new Class<?>[] {view}, (proxy, method, arguments) -> {
                                    reads++;
                                    return method.getName().equals("equals")
                                            ? proxy == arguments[0]
                                            : counting(method.invoke(value, arguments));
                                }));
            }
        }
        return value;
    }

    private Scheduler withCountingRules(QueuePlan plan) {
        QueueRules rules = (QueueRules) Proxy.newProxyInstance(
                QueueRules.class.getClassLoader(),
                new Class<?>[] {QueueRules.class},
                (proxy, method, arguments) -> method.invoke(
                        plan.rules(),
                        isCounting ? Stream.of(arguments).map(this::counting).toArray() : arguments));
        return new Scheduler() {
            @Override
            public Optional<QueuePlan> queuePlan() {
                return Optional.of(
                        new QueuePlan(plan.root(), rules, plan.step(), plan.localityDelay(), plan.calculator()));
            }
        };
    }

    private TestCluster start(String scheduler) {
        Scheduler real = ((SchedulerPlugin) scheduler(scheduler))
                .create(Configuration.load(conf).pluginContext(warning -> {}));
        return TestCluster.in(conf)
                .use(new DominantPlugin())
                .use(scheduler, withCountingRules(real.queuePlan().orElseThrow()));
    }

    /** For a call that asks for a container and gets it, and for one more submission. */
    private long readsAmong(int waiting, String scheduler, int tasksOfFirst) {
        TestCluster cluster = start(scheduler);
        cluster.addNode(gigabytes(100, 100));
        TestApplication first = cluster.submit("first", "default").ask(TASK, tasksOfFirst);
        cluster.settle();
        for (int index = 0; index < waiting; index++) {
            cluster.submit("user" + index % (waiting / 8), "default", TASK);
        }
        cluster.settle();

        reads = 0;
        isCounting = true;
        first.ask(TASK, 1);
        cluster.submit("late", "default", TASK);
        cluster.settle();
        first.heartbeat();
        isCounting = false;
        return reads;
    }

    /** For a submission whose master is over its leaf's steady limit, and for the description of a busy and an idle leaf. */
    private long readsAmongSiblings(int siblings, String scheduler) throws IOException {
        List<String> names = writeSiblings(siblings);
        TestCluster cluster = start(scheduler);
        cluster.addNode(gigabytes(2 * siblings, 2 * siblings));
        names.stream().skip(1).forEach(name -> cluster.submit("user", name, TASK));
        cluster.settle();

        isCounting = true;
        // The rules may keep what they have worked out the first time.
        for (int round = 0; round < 2; round++) {
            reads = 0;
            cluster.submit("user", "q" + (1 + round), TASK);
            cluster.settle();
            cluster.kernel().reports().queue("root.q0", "");
            cluster.kernel().reports().queue("root.q1", "");
        }
        isCounting = false;
        return reads;
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "fair"})
    void tenTimesTheSiblingsCostNoMore(String scheduler) throws IOException {
        long few = readsAmongSiblings(30, scheduler);

        assertThat(readsAmongSiblings(300, scheduler)).isPositive().isLessThanOrEqualTo(few);
    }

    /** The others wait for the limit on masters or, where the first application fills the node, for room. */
    @ParameterizedTest
    @CsvSource({"capacity,20", "capacity,100", "fair,20", "fair,100"})
    void tenTimesTheWaitingCostNoMore(String scheduler, int tasksOfFirst) throws IOException {
        writeQueues("root.queues=default", "root.default.capacity=100", "root.default.minimum-user-limit-percent=10");
        Files.writeString(
                conf.resolve("fair-scheduler.xml"),
                "<allocations><queue name='default'><maxAMShare>0.1</maxAMShare></queue>"
                        + "<queuePlacementPolicy><rule name='default'/></queuePlacementPolicy></allocations>");

        long few = readsAmong(400, scheduler, tasksOfFirst);

        assertThat(readsAmong(4000, scheduler, tasksOfFirst)).isPositive().isLessThanOrEqualTo(few);
    }
}
