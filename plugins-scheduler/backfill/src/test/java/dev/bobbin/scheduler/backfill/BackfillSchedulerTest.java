package dev.bobbin.scheduler.backfill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.conformance.Conformance;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackfillSchedulerTest {
    private static final Resources ONE = Resources.of(1024, 1);

    /** Two queues, of which {@code a} is guaranteed three quarters, and either may have all. */
    private static final class UnequalQueues implements Scheduler, QueueRules {
        @Override
        public Optional<QueuePlan> queuePlan() {
            QueueSpec root =
                    QueueSpec.parent(QueueSpec.ROOT, List.of(QueueSpec.leaf("root.a"), QueueSpec.leaf("root.b")));
            return Optional.of(new QueuePlan(root, this, ONE, LocalityDelay.NONE, Optional.empty()));
        }

        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            return new QueueChoice.Existing(applicant.queue());
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            Resources all = parent.entitlement().maximum();
            return List.of(new Entitlement(all.scale(0.75), all, 1), new Entitlement(all.scale(0.25), all, 1));
        }
    }

    @TempDir
    Path conf;

    private TestCluster cluster;

    private void start(Map<String, String> settings) {
        cluster = TestCluster.in(conf, settings)
                .use("queues", new UnequalQueues())
                .use(new BackfillPlugin());
        cluster.addNodes(4, ONE);
    }

    private TestApplication gang(String user, String queue, int containers, String estimate) {
        TestApplication application = cluster.submit(user, queue, tags(estimate))
                .ask(AskRow.request(1, ONE, containers, Set.of(AskRow.GANG), Constraint.none()));
        cluster.elapse(Duration.ofSeconds(2));
        return application;
    }

    /** Leaves one node idle, and held for five minutes. */
    private TestApplication holdForFiveMinutes() {
        gang("resident", "a", 3, "5m");
        return gang("holder", "a", 4, "1s");
    }

    @Test
    void passesTheConformanceChecks() throws Exception {
        Conformance.check(new BackfillPlugin()).requireSound();
    }

    @ParameterizedTest
    @CsvSource({
        "predictive, 2d, 3h, 1",
        "predictive, 2d, '', 1",
        "predictive, 2h, 3h, 0",
        "easy, 2d, 3h, 0",
        "easy, 2d, '', 0"
    })
    void lendsOnTheHistoryOfLikeJobsWithinThePatience(String mode, String patience, String estimate, int granted) {
        start(Map.of("bobbin.plugin.backfill.mode", mode, "bobbin.plugin.backfill.patience", patience));
        gang("ann", "a", 1, estimate).finish();
        cluster.settle().use(new BackfillPlugin());
        holdForFiveMinutes();

        assertThat(gang("stranger", "a", 1, estimate).containers()).isEmpty();
        assertThat(gang("ann", "a", 1, estimate).containers()).hasSize(granted);
    }

    @Test
    void neitherAnUnlikeJobNorOneThatWasCutShortShrinksAStatedDay() {
        start(Map.of());
        cluster.kernel().clients().kill(gang("ann", "a", 1, "1d").id(), "");
        gang("ann", "a", 1, "30m").finish();
        holdForFiveMinutes();

        assertThat(gang("ann", "a", 1, "1d").containers()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"2d, 0", "1s, 4"})
    void smallWorkGoesAheadByNoMoreThanThePatience(String patience, int grantedToTheLarge) {
        start(Map.of("bobbin.plugin.backfill.patience", patience));
        TestApplication resident = gang("resident", "a", 4, "5m");
        TestApplication large = gang("ann", "a", 4, "10h");
        TestApplication small = gang("bob", "a", 1, "10m");
        resident.finish();
        cluster.elapse(Duration.ofSeconds(2));

        assertThat(large.containers()).hasSize(grantedToTheLarge);
        assertThat(small.containers()).hasSize(grantedToTheLarge == 0 ? 1 : 0);
    }

    @Test
    void aHoldBeyondOneGuaranteeLetsAnotherQueueHaveItsOwn() {
        start(Map.of());
        gang("resident", "a", 1, "5m");
        TestApplication holder = gang("holder", "b", 4, "1h");
        assertThat(cluster.kernel().reports().waits(holder.id()).get(0).expectedStart())
                .isPresent();
        assertThat(gang("ann", "b", 1, "1d").containers()).isEmpty();
        assertThat(gang("bob", "a", 2, "1d").containers()).hasSize(2);
    }

    @Test
    void queuesWithEndlessDemandGetTheirGuarantees() {
        start(Map.of());
        TestApplication inB = cluster.submit("bob", "b").ask(ONE, 100);
        TestApplication inA = cluster.submit("ann", "a").ask(ONE, 100);
        cluster.settle();
        assertThat(inA.containers()).hasSize(3);
        assertThat(inB.containers()).hasSize(1);
    }

    @Test
    void aGangBehindAnApplicationWithAMasterAndNoEstimateStartsWhenThatEnds() {
        start(Map.of());
        TestApplication job = cluster.submit("ann", "a", ONE);
        cluster.settle();
        job.startMaster();
        TestApplication gang = gang("bob", "a", 4, "1h");
        job.ask(ONE, 5);
        cluster.elapse(Duration.ofSeconds(3));
        assertThat(job.containers()).hasSize(3);

        job.finish();
        job.exitMaster(0);
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(gang.containers()).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({"'', 9", "1h, 0"})
    void aMasterThatWasLentRoomGetsItsTasksAndDoesNotCostTheGangItsHold(String estimate, int slipMinutes) {
        start(Map.of());
        long promised = cluster.now() + Duration.ofMinutes(61).toMillis();
        TestApplication resident = gang("resident", "a", 1, "61m");
        resident.containers().forEach(grant -> cluster.nodeOf(grant).start(grant));
        TestApplication gang = gang("holder", "a", 4, "1m");
        TestApplication slow = gang("slow", "a", 1, "1d");
        TestApplication job = cluster.submit("ann", "a", tags(estimate), ONE);
        cluster.settle();
        job.startMaster();
        job.ask(ONE, 100);
        for (int wave = 0; wave < 8; wave++) {
            cluster.elapse(Duration.ofMinutes(1));
            assertThat(job.containers()).isNotEmpty();
            job.complete(job.containers().size());
        }
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(cluster.kernel()
                        .reports()
                        .waits(gang.id())
                        .get(0)
                        .expectedStart()
                        .orElseThrow())
                .isBetween(promised, promised + Duration.ofMinutes(slipMinutes).toMillis());

        job.finish();
        job.exitMaster(0);
        cluster.elapse(Duration.ofSeconds(2));
        resident.finish();
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(gang.containers()).hasSize(4);
        assertThat(slow.containers()).isEmpty();
    }

    private static Set<String> tags(String estimate) {
        return estimate.isEmpty() ? Set.of() : Set.of("bobbin.estimate=" + estimate);
    }

    @Test
    void aLongStreamOfTasksWithoutEstimatesDoesNotStarveAGang() {
        start(Map.of());
        TestApplication job = cluster.submit("ann", "a", ONE);
        cluster.settle();
        job.startMaster();
        job.ask(ONE, 3);
        cluster.elapse(Duration.ofSeconds(2));
        TestApplication gang = gang("bob", "a", 3, "1s");
        job.ask(ONE, 1000);
        for (int task = 0; task < 3; task++) {
            cluster.elapse(Duration.ofSeconds(5));
            job.complete(1);
        }
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(gang.containers()).hasSize(3);
    }

    @Test
    void theHistoryOfManyUsersStaysWithinTheState() {
        start(Map.of());
        for (int user = 0; user < 3000; user++) {
            TestApplication job = cluster.submit(user + "x".repeat(100), "a").ask(ONE, 1);
            cluster.kernel().advance();
            job.finish();
        }
        cluster.settle();
        assertThat(cluster.kernel().policies().current().failures()).isEmpty();
        assertThat(cluster.state(PluginKind.SCHEDULER, "backfill").keySet())
                .anyMatch(key -> key.startsWith("2999x"))
                .noneMatch(key -> key.startsWith("0x"));
    }

    @ParameterizedTest
    @CsvSource({
        "mode, fast, neither predictive nor easy",
        "patience, 2, not a length of time",
        "default-estimate, 0s, at least 1s"
    })
    void aBadSettingIsNamed(String name, String value, String cause) {
        String key = "bobbin.plugin.backfill." + name;
        assertThatThrownBy(() -> start(Map.of(key, value)))
                .hasMessageContaining(key)
                .hasMessageContaining(cause);
    }
}
