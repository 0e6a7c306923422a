package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.PolicyControl;
import dev.bobbin.kernel.policy.OutcomeFigures.Kills;
import dev.bobbin.testkit.TestApplication;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The budget for killing, and which victims count as needless. */
class KillBudgetTest extends KernelTest {
    private static final Duration GRACE = Duration.ofSeconds(3);

    private PolicyControl policies;

    /** Takes all that {@code root.poor} asks for from anyone. Each queue is guaranteed half. */
    @BeforeEach
    void reclaimForThePoor() {
        cluster.use("reclaiming", new Plan(Map.of("root.poor", 1.0, "root.rich", 1.0)) {
            @Override
            double guaranteeOf(String queue) {
                return 0.5;
            }

            @Override
            public List<Proposal> review(PartitionView partition) {
                List<Proposal.Donor> donors = partition.leaves().stream()
                        .map(leaf -> new Proposal.Donor(leaf, Resources.NONE))
                        .toList();
                return partition.leaves().get(0).applications().stream()
                        .flatMap(application -> application.asks().stream())
                        .<Proposal>map(ask -> new Proposal.Reclaim(ask, ask.count(), donors, GRACE))
                        .toList();
            }
        });
        cluster.addNodes(4, room(10));
        policies = cluster.kernel().policies();
        policies.restartFigures();
    }

    private Kills killsIn(int seconds) {
        cluster.elapse(Duration.ofSeconds(seconds));
        return policies.takeFigures().kills();
    }

    @Test
    void noMoreAreWarnedOrKilledThanTheBudgetCoversUntilItIsRenewed() {
        TestApplication rich = running("root.rich", 40);
        policies.allowKilling(0.1);
        TestApplication poor = cluster.submit("bob", "root.poor").ask(ONE, 20);

        cluster.elapse(Duration.ofSeconds(2));
        assertThat(rich.heartbeat().warned()).hasSize(4);
        Kills kills = killsIn(60);
        assertThat(poor.containers()).hasSize(4);
        assertThat(kills.killed()).isEqualTo(4);
        assertThat(kills.withheld())
                .as("one at each review, whatever the size of the cluster")
                .isBetween(60L, 62L);
        assertThat(policies.destroyed()).isEqualTo(0.1);

        policies.allowKilling(1);
        assertThat(killsIn(10).killed()).isEqualTo(16);
    }

    @Test
    void aWarnedContainerIsSparedIfTheBudgetHasShrunk() {
        TestApplication rich = running("root.rich", 40);
        cluster.submit("bob", "root.poor").ask(ONE, 20);
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(rich.heartbeat().warned()).hasSize(20);

        policies.allowKilling(0.1);

        assertThat(killsIn(60).killed()).isEqualTo(4);
        assertThat(rich.containers()).hasSize(36);
    }

    @Test
    void aWarningThatComesToNothingCostsNothing() {
        TestApplication rich = running("root.rich", 40);
        policies.allowKilling(0.1);
        TestApplication impatient = cluster.submit("bob", "root.poor").ask(ONE, 4);
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(rich.heartbeat().warned()).hasSize(4);
        impatient.finish();

        cluster.submit("bob", "root.poor").ask(ONE, 20);

        assertThat(killsIn(10).killed()).isEqualTo(4);
    }

    @Test
    void aMasterCountsForAllThatItsApplicationHolds() {
        TestApplication rich = cluster.submit("alice", "root.rich", ONE);
        cluster.settle();
        rich.startMaster();
        rich.ask(ONE, 39);
        cluster.settle();
        cluster.use("beheading", new Scheduler() {
            @Override
            public List<Proposal> review(PartitionView partition) {
                return partition.leaves().get(1).applications().stream()
                        .flatMap(application -> application.containers().stream())
                        .filter(ContainerView::isMaster)
                        .flatMap(master -> partition.leaves().get(0).applications().stream()
                                .flatMap(application -> application.asks().stream())
                                .<Proposal>map(ask -> new Proposal.Preempt(List.of(master), ask, GRACE)))
                        .toList();
            }
        });
        cluster.submit("bob", "root.poor").ask(ONE, 1);

        policies.allowKilling(0.9);
        assertThat(killsIn(10).killed()).isZero();
        policies.allowKilling(1);
        assertThat(killsIn(10).killed()).isEqualTo(1);
        assertThat(policies.destroyed()).isEqualTo(1);
    }

    @Test
    void victimsAreNeedlessFromWhereTheClaimantOvertakesTheirQueue() {
        running("root.rich", 40);
        cluster.submit("bob", "root.poor").ask(ONE, 25);

        assertThat(killsIn(10)).isEqualTo(new Kills(25, 0, 5, 1));
    }

    @Test
    void withinAQueueVictimsAreNeedlessFromWhereTheClaimantOvertakesTheirApplication() {
        running("root.poor", 40);
        cluster.submit("alice", "root.poor").ask(ONE, 25);

        assertThat(killsIn(10)).isEqualTo(new Kills(25, 0, 5, 1));
    }
}
