package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.testkit.TestApplication;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class SwapsTest extends KernelTest {
    private PolicyReport policies() {
        return cluster.kernel().policies().current();
    }

    private void useRanker(Ranker ranker) {
        cluster.kernel().policies().adopt(new PreparedPolicy.OfRanker("custom", ranker));
    }

    @Test
    void aNewPlanTakesOverContainersAndAsksAndAppliesItsLimits() {
        cluster.use("tight", new Plan(Map.of("root.a", 0.2))).addNode(room(10));
        TestApplication application = running("a", 9);

        cluster.use("loose", new Plan(Map.of("root.a", 0.5))).settle();

        assertThat(application.containers()).hasSize(5);
        assertThat(application.completions()).isEmpty();
        assertThat(cluster.queue("root.a").usage().pendingContainers()).isEqualTo(4);
    }

    @Test
    void anApplicationWhoseQueueIsGoneFinishesInADrainingOneThatTakesNoOther() {
        cluster.use("old", new Plan(Map.of("root.a", 1.0))).addNode(room(10));
        TestApplication application = running("a", 1);

        cluster.use("new", new Plan(Map.of("root.b", 1.0)));
        application.ask(ONE, 1);
        cluster.settle();

        assertThat(application.containers()).hasSize(2);
        assertThat(cluster.queue("root.a").state()).isEqualTo(QueueReport.State.DRAINING);
        assertThat(cluster.submit("bob", "root.a").report().diagnostics()).contains("unknown queue");
        application.finish();
        assertThat(cluster.queue("root").children())
                .extracting(QueueReport::path)
                .containsExactly("root.b");
    }

    @Test
    void aCreatedQueueSurvivesAReloadAndGoesWithItsLastApplication() {
        Plan perUser = new Plan(Map.of("root.a", 1.0)) {
            @Override
            public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
                return new QueueChoice.Created(
                        QueueSpec.leaf("root.users." + applicant.user().name()));
            }
        };
        TestApplication application = cluster.use("per-user", perUser).submit("alice", "");

        cluster.use("per-user", perUser);
        assertThat(cluster.queue("root.users.alice").state()).isEqualTo(QueueReport.State.RUNNING);

        application.finish();
        assertThat(cluster.queue("root").flatten())
                .extracting(QueueReport::path)
                .containsExactly("root", "root.a");
    }

    @Test
    void aPlanThatFailsWhenFirstAskedChangesNothing() {
        cluster.use("good", new Plan(Map.of("root.a", 1.0))).addNode(room(10));
        running("a", 1);
        QueueReport before = cluster.queue("root");

        assertRefused(
                KernelException.Fault.INVALID_REQUEST,
                "0 entitlements",
                () -> cluster.use("bad", new Plan(Map.of("root.b", 1.0)) {
                    @Override
                    public List<Entitlement> divide(QueueView parent, List<String> children) {
                        return List.of();
                    }
                }));

        assertThat(policies().policies()).containsEntry(PluginKind.SCHEDULER, "good");
        assertThat(cluster.settle().queue("root")).isEqualTo(before);
    }

    @Test
    void aSchedulerThatThrowsGivesWayToTheFallbackAndTheQueuesStay() {
        cluster.use("plan", new Plan(Map.of("root.a", 0.5))).addNode(room(10));
        cluster.use("broken", new Scheduler() {
            @Override
            public Optional<Proposal> propose(PartitionView partition) {
                throw new NoClassDefFoundError("Missing");
            }
        });

        assertThat(running("a", 9).containers()).hasSize(5);
        assertThat(policies().policies()).containsEntry(PluginKind.SCHEDULER, PolicyReport.FALLBACK);
        assertThat(policies().queuePlan()).isEqualTo("plan");
        assertThat(policies().failures()).singleElement().satisfies(failure -> {
            assertThat(failure.name()).isEqualTo("broken");
            assertThat(failure.cause()).contains("NoClassDefFoundError");
        });
    }

    @Test
    void aRankerThatReturnsNonsenseGivesWayToTheFallback() {
        cluster.addNode(room(3));
        useRanker((node, shape, demand) -> Double.NaN);

        assertThat(running("default", 3).containers()).hasSize(3);
        assertThat(policies().policies()).containsEntry(PluginKind.RANKER, PolicyReport.FALLBACK);
    }

    @Test
    void aNewRankerDecidesTheVeryNextPlacement() {
        cluster.addNodes(2, room(4));
        assertThat(hosts(running("default", 2).containers())).containsExactly("host1", "host1");

        useRanker((node, shape, demand) -> node.used().memory());

        assertThat(hosts(running("default", 2).containers())).containsExactly("host2", "host2");
    }

    @Test
    void aRankerThatReadsTheDemandSeesTheShapesAskedFor() {
        AtomicReference<Demand> seen = new AtomicReference<>();
        cluster.addNode(room(20));
        useRanker(new Ranker() {
            @Override
            public double cost(NodeView node, Resources shape, Demand demand) {
                seen.set(demand);
                return 0;
            }

            @Override
            public boolean readsDemand() {
                return true;
            }
        });

        cluster.submit("alice", "default").ask(room(2), 1).ask(ONE, 3);
        cluster.settle();

        assertThat(seen.get().entries()).containsExactly(new Demand.Entry(ONE, 0.75), new Demand.Entry(room(2), 0.25));
    }

    @Test
    void aProposalWithANullIsTheSchedulersFaultAndNotTheKernels() {
        cluster.addNode(room(1));
        cluster.use("careless", new Scheduler() {
            @Override
            public Optional<Proposal> propose(PartitionView partition) {
                return Optional.of(new Proposal.Place(List.of(
                        new Proposal.Placement(partition.root().nextAsk().orElseThrow(), null))));
            }
        });

        assertThat(running("default", 1).containers()).hasSize(1);
        assertThat(policies().failures()).hasSize(1);
    }
}
