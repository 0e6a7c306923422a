package dev.bobbin.scheduler.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreemptionTest extends CapacityFixture {
    private static final Duration LONG = Duration.ofMinutes(30);
    private static final String[] QUEUES = {
        "root.queues=a,b,c",
        "root.a.capacity=20",
        "root.b.capacity=30",
        "root.c.capacity=50",
        "root.a.user-limit-factor=-1"
    };

    private TestCluster cluster;
    private TestApplication borrower;

    @BeforeEach
    void switchOn() {
        site.put("yarn.resourcemanager.scheduler.monitor.enable", "true");
        // Scripted nodes send no heartbeats, and start no containers.
        site.put("yarn.nm.liveness-monitor.expiry-interval-ms", "86400000");
        site.put("yarn.resourcemanager.rm.container-allocation.expiry-interval-ms", "86400000");
    }

    private void atOnce() {
        site.put(PreemptionSettings.PREFIX + "total_preemption_per_round", "1");
        site.put(PreemptionSettings.PREFIX + "natural_termination_factor", "1");
    }

    /** Ten nodes, all held by root.a, which wants more. */
    private void fill(String... properties) {
        cluster = withoutNodes(with(QUEUES, properties));
        cluster.addNodes(10, gigabytes(10, 10));
        borrower = cluster.submit("ann", "a").ask(TASK, 1000);
        cluster.settle();
        assertThat(borrower.containers()).hasSize(100);
    }

    /** With heartbeats, without which masters would expire. */
    private void pass(Duration time, TestApplication... others) {
        for (long minute = 0; minute < time.toMinutes(); minute++) {
            cluster.elapse(Duration.ofMinutes(1));
            borrower.heartbeat();
            Stream.of(others).forEach(TestApplication::heartbeat);
        }
    }

    private int losses() {
        return borrower.completions().size();
    }

    @Test
    void theDefaultPaceWarnsThenKillsAndEndsAtTheIdealShares() {
        fill("root.b.user-limit-factor=-1");
        TestApplication starved = cluster.submit("bob", "b").ask(TASK, 1000);
        cluster.elapse(Duration.ofSeconds(14));
        assertThat(borrower.heartbeat().warned()).hasSize(2);
        assertThat(losses()).isZero();
        pass(LONG, starved);
        // The idle queue's half is divided as the guarantees are.
        assertThat(starved.containers()).hasSize(60);
        assertThat(losses()).isEqualTo(60);
        assertThat(starved.completions()).isEmpty();
        assertThat(cluster.warnings()).isEmpty();
    }

    @Test
    void aQueueWithinTheToleranceIsLeftAlone() {
        site.put(PreemptionSettings.PREFIX + "max_ignored_over_capacity", "4");
        fill();
        pass(Duration.ofMinutes(2), cluster.submit("bob", "b").ask(TASK, 10));
        assertThat(losses()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"false, false, 10", "true, false, 10", "true, -, 0", "false, true, 0"})
    void disablingPassesDown(String ofRoot, String ofLeaf, int lost) {
        atOnce();
        fill("root.disable_preemption=" + ofRoot, "root.a.disable_preemption=" + ofLeaf.replace("-", ""));
        pass(Duration.ofMinutes(2), cluster.submit("bob", "b").ask(TASK, 10));
        assertThat(losses()).isEqualTo(lost);
    }

    @ParameterizedTest
    @CsvSource({"yarn.resourcemanager.scheduler.monitor.enable, false", PreemptionSettings.PREFIX + "observe_only, true"
    })
    void nothingIsTakenUnlessAskedFor(String key, String value) {
        site.put(key, value);
        fill();
        cluster.submit("bob", "b").ask(TASK, 10);
        cluster.elapse(Duration.ofSeconds(17));
        assertThat(borrower.heartbeat().warned()).isEmpty();
        assertThat(losses()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"root.b.user-limit-factor=0.5, 16", "root.b.max-parallel-apps=1, 10", "root.b.maximum-capacity=30, 30"})
    void nothingIsTakenThatALimitWouldRefuse(String limit, int lost) {
        atOnce();
        fill(limit);
        TestApplication[] starved = Stream.generate(
                        () -> cluster.submit("bob", "b").ask(TASK, 10))
                .limit(5)
                .toArray(TestApplication[]::new);
        cluster.elapse(Duration.ofSeconds(10));
        assertThat(borrower.heartbeat().warned()).hasSize(lost);
        pass(Duration.ofMinutes(2), starved);
        assertThat(losses()).isEqualTo(lost);
    }

    @Test
    void roomIsMadeOnlyForTheMastersThatMayStart() {
        atOnce();
        fill();
        IntStream.range(0, 9).forEach(count -> cluster.submit("bob", "b", TASK));
        cluster.elapse(Duration.ofSeconds(10));
        assertThat(borrower.heartbeat().warned()).hasSize(3);
        pass(Duration.ofMinutes(2));
        assertThat(losses()).isEqualTo(3);
    }

    @Test
    void siblingsKeepWhatTheirParentIsDue() {
        atOnce();
        fill("user-limit-factor=-1", "root.c.queues=x,y", "root.c.x.capacity=10", "root.c.y.capacity=90");
        TestApplication b = cluster.submit("bob", "b").ask(TASK, 1000);
        TestApplication x = cluster.submit("cy", "x").ask(TASK, 1000);
        pass(Duration.ofMinutes(2), b, x);
        assertThat(x.containers()).hasSize(50);
        TestApplication y = cluster.submit("di", "y").ask(gigabytes(5, 1), 4);
        pass(Duration.ofMinutes(2), b, x, y);
        assertThat(List.of(borrower, b, x, y))
                .map(application -> application.containers().size())
                .containsExactly(20, 30, 30, 4);
        assertThat(b.completions()).isEmpty();
    }

    @Test
    void anAskThatNoVictimsCanHelpDoesNotHoldUpTheOthers() {
        fill();
        TestApplication choosy = cluster.submit("bob", "b");
        List<String> hosts =
                IntStream.rangeClosed(1, 10).mapToObj(number -> "host" + number).toList();
        choosy.update(new MasterUpdate(
                0, List.of(AskRow.anywhere(1, TASK, 10)), List.of(), hosts, List.of(), Optional.empty()));
        TestApplication next = cluster.submit("bob", "b").ask(TASK, 4);
        pass(Duration.ofMinutes(3), choosy, next);
        assertThat(next.containers()).hasSize(4);
        assertThat(losses()).isEqualTo(4);
    }

    @Test
    void aLargeContainerIsServedEvenIfItWasOvertakenFirst() {
        site.put(PreemptionSettings.PREFIX + "monitoring_interval", "10000");
        fill();
        cluster.elapse(Duration.ofSeconds(2));
        TestApplication large = cluster.submit("bob", "b").ask(gigabytes(8, 1), 1);
        borrower.complete(1);
        pass(Duration.ofMinutes(1), large);
        assertThat(large.containers()).hasSize(1);
    }

    @Test
    void preemptionWithinAQueueIsNotHonoured() {
        site.put(PreemptionSettings.PREFIX + "intra-queue-preemption.enabled", "true");
        assertThat(withoutNodes().warnings())
                .singleElement()
                .asString()
                .contains("intra-queue-preemption.enabled: not supported");
    }

    @Test
    void aSmallContainerWithinItsGuaranteeCostsABorrowerOneLargeOne() {
        cluster = withoutNodes(QUEUES);
        cluster.addNodes(2, gigabytes(8, 8));
        borrower = cluster.submit("ann", "a").ask(gigabytes(4, 1), 1000);
        cluster.settle();
        borrower.heartbeat();
        TestApplication starved = cluster.submit("bob", "b").ask(TASK, 1);

        pass(LONG, starved);

        assertThat(starved.containers()).hasSize(1);
        assertThat(losses()).isEqualTo(1);
    }
}
