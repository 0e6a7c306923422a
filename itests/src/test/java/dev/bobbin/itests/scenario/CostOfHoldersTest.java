package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.calculator.CalculatorPlugin;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.HeldShares;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.UserView;
import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What is worked out for those who hold containers is worked out once, and for nobody else. */
class CostOfHoldersTest extends Scenario {
    private static final Resources TASK = gigabytes(1, 2);

    /** Measures by memory, and counts how often. */
    private final class Counting implements CalculatorPlugin, Calculator {
        @Override
        public String name() {
            return "counting";
        }

        @Override
        public Calculator create(PluginContext context) {
            return this;
        }

        @Override
        public boolean enforces(ResourceType type) {
            return true;
        }

        @Override
        public double share(Resources part, Resources whole) {
            measured++;
            return Resources.of(part.memory()).dominantShareOf(whole);
        }
    }

    private long measured;

    @BeforeEach
    void limitUsers() throws IOException {
        writeQueues("root.queues=default", "root.default.capacity=100", "root.default.minimum-user-limit-percent=10");
    }

    private long measuredForAGrantAmong(int holders) {
        TestCluster cluster = start(Map.of()).use(new Counting());
        cluster.addNode(gigabytes(1000, 2000));
        for (int index = 0; index < holders; index++) {
            cluster.submit("user" + index, "default").ask(TASK, 1);
        }
        TestApplication application = cluster.submit("caller", "default");
        cluster.settle();
        application.heartbeat();
        measured = 0;
        application.ask(TASK, 1);
        cluster.settle();
        application.heartbeat();
        return measured;
    }

    @Test
    void headroomHasOnlyTheUsersMeasuredWhoseHoldingsChanged() {
        assertThat(measuredForAGrantAmong(200)).isPositive().isEqualTo(measuredForAGrantAmong(20));
    }

    @Test
    void theSumsOfSharesFollowUsersTheTotalAndTheCalculator() {
        WatchedRules rules = new WatchedRules(scheduler("capacity"), conf);
        TestCluster cluster = start(Map.of()).use("watched", rules.scheduler());
        cluster.addNode(gigabytes(30, 30));
        List<TestApplication> applications = new ArrayList<>();
        Random random = new Random(1);
        for (int event = 0; event < 500; event++) {
            if (applications.size() < 8) {
                applications.add(cluster.submit("user" + random.nextInt(6), "default"));
            }
            TestApplication application = applications.get(random.nextInt(applications.size()));
            switch (random.nextInt(30)) {
                case 0 -> cluster.addNode(gigabytes(3, 1));
                case 1 -> cluster.use(random.nextBoolean() ? new Counting() : new DominantPlugin());
                case 2 -> cluster.use("watched", rules.scheduler());
                case 3, 4, 5 -> {
                    applications.remove(application);
                    cluster.kernel().clients().kill(application.id(), "scripted");
                }
                case 6, 7, 8, 9, 10, 11, 12, 13 ->
                    application.containers().stream().limit(2).forEach(application::release);
                default -> application.ask(gigabytes(1 + random.nextInt(3), 2), random.nextInt(4));
            }
            cluster.settle();
            if (random.nextBoolean()) {
                QueueView leaf = rules.partition().leaves().get(0);
                List<? extends UserView> waiting = leaf.holders().stream()
                        .filter(user -> !user.pending().isNone())
                        .toList();
                assertThat(leaf.heldShares())
                        .as("after event %d", event)
                        .isEqualTo(new HeldShares(
                                exactSum(leaf, leaf.holders()), exactSum(leaf, waiting), waiting.size()));
            }
        }
    }

    private static double exactSum(QueueView leaf, Collection<? extends UserView> users) {
        return users.stream()
                .map(user -> new BigDecimal(
                        leaf.partition().share(user.used(), leaf.partition().total())))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
    }

    @Test
    void fairNamesNoDonorThatHoldsNothing() throws IOException {
        Files.writeString(
                conf.resolve("fair-scheduler.xml"),
                "<allocations><defaultFairSharePreemptionTimeout>0</defaultFairSharePreemptionTimeout></allocations>");
        TestCluster cluster = start(Map.of("yarn.scheduler.fair.preemption", "true"));
        WatchedRules rules = new WatchedRules(scheduler("fair"), conf);
        cluster.use("watched", rules.scheduler()).addNode(gigabytes(20, 40));
        cluster.submit("rich", "a").ask(TASK, 20);
        cluster.settle();
        for (int index = 0; index < 100; index++) {
            cluster.submit("rich", "a").ask(TASK, 1);
        }
        cluster.submit("poor", "b").ask(TASK, 10);
        cluster.elapse(Duration.ofMillis(100));

        assertThat(rules.scheduler().review(rules.partition()))
                .filteredOn(Proposal.Reclaim.class::isInstance)
                .flatExtracting(proposal -> ((Proposal.Reclaim) proposal).donors())
                .as("the rich application and its leaf")
                .hasSize(2);
    }
}
