package dev.bobbin.testkit.conformance;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.placement.PlacementHandler;
import dev.bobbin.api.placement.PlacementProblem;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.conformance.CallMonitor.CallMode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a placement handler must do. Each check also replays every solution against the problem that it answers. */
final class PlacementChecks {
    static final List<Check> ALL = List.of(
            new Check(Check.STARTS, subject -> subject.start(PlacementHandler.class)),
            new Check(
                    "places requests without a constraint",
                    subject -> requirePlaced(subject, Set.of(), Constraint.none(), 5, 5)),
            new Check("places as much as a constraint allows", PlacementChecks::keepsApart),
            new Check(
                    "places a gang that fits",
                    subject -> requirePlaced(subject, Set.of(AskRow.GANG), Constraint.none(), 5, 5)),
            new Check("places no part of a gang that does not fit", PlacementChecks::holdsGangBack));

    private static final int NODES = 3;
    private static final String TAG = "server";
    private static final Constraint APART =
            new Constraint.Cardinality(Constraint.Scope.NODE, new Constraint.Namespace.Self(), Set.of(TAG), 0, 0);

    private PlacementChecks() {}

    private static void keepsApart(PluginUnderTest subject) {
        requirePlaced(subject, Set.of(TAG), APART, NODES + 1, NODES);
    }

    private static void holdsGangBack(PluginUnderTest subject) {
        requirePlaced(subject, Set.of(TAG, AskRow.GANG), APART, NODES + 1, 0);
    }

    private static void requirePlaced(
            PluginUnderTest subject, Set<String> tags, Constraint constraint, int asked, int expected) {
        PlacementHandler handler = subject.create(PlacementHandler.class, CallMode.NON_BLOCKING);
        if (handler.objection(constraint).isPresent()) {
            throw new Check.Skipped("It does not accept such a request.");
        }
        PreparedPolicy policy = new PreparedPolicy.OfPlacement(CheckCluster.CANDIDATE, checked(handler, subject));
        CheckCluster cluster = new CheckCluster(subject).addNodes(NODES).use(policy);
        TestApplication application = cluster.scripted()
                .submit("user", cluster.queues().get(0))
                .ask(AskRow.request(1, cluster.small(), asked, tags, constraint));
        cluster.elapse(handler.patience().plus(CheckCluster.A_WHILE).multipliedBy(2));
        int placed = application.containers().size();
        Check.require(
                placed == expected,
                () -> "It placed " + placed + " of " + asked + " containers on " + NODES + " empty nodes, and not "
                        + expected + ".");
    }

    private static PlacementHandler checked(PlacementHandler handler, PluginUnderTest subject) {
        return new PlacementHandler() {
            @Override
            public Duration patience() {
                return handler.patience();
            }

            @Override
            public Solution solve(PlacementProblem problem) {
                Solution solution = handler.solve(problem);
                replay(solution.placements(), problem, subject);
                return solution;
            }
        };
    }

    private static void replay(List<Proposal.Placement> placements, PlacementProblem problem, PluginUnderTest subject) {
        problem.assumed().forEach(placement -> problem.retract());
        for (Proposal.Placement placement : placements) {
            Optional<NodeView> node = problem.candidates(placement.ask())
                    .filter(candidate -> placement.node().map(candidate::equals).orElse(true))
                    .findFirst();
            subject.require(
                    node.isPresent(),
                    () ->
                            "solve chose a node that is no candidate beside its earlier placements. Call assume after each.");
            problem.assume(placement.ask(), node.orElseThrow());
        }
        int all = problem.requests().stream()
                .mapToInt(request -> request.ask().count())
                .sum();
        subject.require(
                !problem.isGang() || placements.isEmpty() || placements.size() == all,
                () -> "solve placed " + placements.size() + " of a gang's " + all + " containers.");
    }
}
