package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.placement.Constraint.Cardinality;
import dev.bobbin.api.placement.Constraint.Namespace;
import dev.bobbin.api.placement.Constraint.Scope;
import dev.bobbin.api.placement.PlacementHandler;
import dev.bobbin.api.placement.PlacementProblem;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.Rejection;
import dev.bobbin.testkit.TestApplication;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Scheduling requests, under the kernel's own handler and under faulty ones. */
class ConstraintsTest extends KernelTest {
    private static final Set<String> ZK = Set.of("zk");
    private static final Constraint APART = new Cardinality(Scope.NODE, new Namespace.Self(), ZK, 0, 0);

    private TestApplication asking(int count, Constraint constraint) {
        TestApplication application =
                cluster.submit("alice", "default").ask(AskRow.request(1, ONE, count, ZK, constraint));
        cluster.settle();
        return application;
    }

    private void use(PlacementHandler handler) {
        cluster.kernel().policies().adopt(new PreparedPolicy.OfPlacement("candidate", handler));
    }

    @Test
    void whatCannotBeKeptApartWaitsAndSaysWhy() {
        cluster.addNodes(3, room(4));
        TestApplication application = asking(4, APART);
        assertThat(hosts(application.containers())).containsExactlyInAnyOrder("host1", "host2", "host3");
        assertThat(cluster.kernel().reports().waits(application.id()))
                .singleElement()
                .satisfies(wait -> assertThat(wait.text()).containsPattern("NOTIN,NODE,zk rules out 3"));

        application.release(application.containers().get(1));
        cluster.settle();
        assertThat(application.containers()).hasSize(3);
    }

    @Test
    void aNamespaceSaysWhoseTagsCount() {
        cluster.addNode(room(8));
        TestApplication first = asking(1, APART);
        assertThat(asking(1, APART).containers()).hasSize(1);
        for (Namespace namespace :
                List.of(new Namespace.Others(), new Namespace.All(), new Namespace.OfApplication(first.id()))) {
            assertThat(asking(1, new Cardinality(Scope.NODE, namespace, ZK, 0, 0))
                            .containers())
                    .as("%s", namespace)
                    .isEmpty();
        }
    }

    @Test
    void anAttributeThatANodeReportsLaterEndsTheWait() {
        NodeId node = cluster.addNodes(2, room(1)).get(1).spec().id();
        TestApplication application = asking(2, new Constraint.Attribute("nm.yarn.io/cuda", true, "12"));
        assertThat(application.containers()).isEmpty();

        cluster.kernel().nodes().describe(node, Optional.empty(), Optional.of(Map.of("nm.yarn.io/cuda", "12")));
        cluster.settle();
        assertThat(hosts(application.containers())).containsExactly("host2");
    }

    @Test
    void aRegisteredConstraintBindsTheRequestsWithItsTags() {
        cluster.addNodes(2, room(4));
        TestApplication application = cluster.submit("alice", "default", List.of(), Submission.Retries.DEFAULT);
        cluster.kernel().masters().register(application.attempt().id(), MasterAddress.NONE, Map.of(ZK, APART));
        application.ask(
                AskRow.request(1, ONE, 3, ZK, Constraint.none()),
                AskRow.request(2, ONE, 3, Set.of("web"), Constraint.none()));
        cluster.settle();
        assertThat(application.containers()).extracting(Grant::requestId).containsExactlyInAnyOrder(1L, 1L, 2L, 2L, 2L);
    }

    @Test
    void aRejectionReachesTheApplicationWithWhatRuledTheNodesOut() {
        cluster.addNodes(2, room(4));
        TestApplication application = asking(3, APART);
        use(new PlacementHandler() {
            @Override
            public Solution solve(PlacementProblem problem) {
                return new Solution(
                        List.of(),
                        List.of(new Rejection(problem.requests().get(0).ask(), "No way.")),
                        List.of());
            }
        });
        cluster.settle();
        assertThat(application.rejections()).singleElement().satisfies(rejection -> {
            assertThat(rejection.request().count()).isEqualTo(1);
            assertThat(rejection.cause()).startsWith("No way.").contains("NOTIN,NODE,zk rules out 2");
        });
        assertThat(application.report().usage().pendingContainers()).isZero();
    }

    @Test
    void aHandlerThatPlacesNothingIsReplaced() {
        cluster.addNodes(2, room(4));
        use(new PlacementHandler() {
            @Override
            public Solution solve(PlacementProblem problem) {
                return Solution.NONE;
            }
        });
        TestApplication application = asking(2, APART);
        cluster.elapse(Duration.ofSeconds(4));
        assertThat(cluster.kernel().policies().current().failures())
                .singleElement()
                .satisfies(failure -> assertThat(failure.cause()).contains("placed nothing"));
        assertThat(application.containers()).hasSize(2);
    }

    @Test
    void aHandlerCannotBreakAConstraint() {
        cluster.addNodes(2, room(4));
        use(new PlacementHandler() {
            @Override
            public Solution solve(PlacementProblem problem) {
                AskView ask = problem.requests().get(0).ask();
                Optional<NodeView> node = problem.candidates(ask).findFirst();
                return Solution.of(Collections.nCopies(ask.count(), new Proposal.Placement(ask, node)));
            }
        });
        assertThat(hosts(asking(2, APART).containers())).containsExactly("host1", "host2");
    }

    @Test
    void aConstraintBeyondTheLimitsIsRefused() {
        Constraint deep = Stream.iterate(APART, inner -> new Constraint.AnyOf(List.of(inner)))
                .skip(16)
                .findFirst()
                .orElseThrow();
        assertRefused(KernelException.Fault.INVALID_RESOURCE, "nested up to 16 deep", () -> asking(1, deep));
    }
}
