package dev.bobbin.testkit.conformance;

import dev.bobbin.api.ranker.CostBounds;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.testkit.conformance.CallMonitor.CallMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a ranker must do. Each check looks at every cost that the kernel asks for during a {@link MixedWorkload}. */
final class RankerChecks {
    static final List<Check> ALL = List.of(
            new Check(Check.STARTS, subject -> subject.start(Ranker.class)),
            new Check(MixedWorkload.CLAIM, subject -> runWorkload(subject, create(subject))),
            new Check("gives the same cost for the same node, shape and demand", RankerChecks::isPure),
            new Check("says so if it reads the demand", RankerChecks::declaresDemand),
            new Check("has no floor above a cost", RankerChecks::hasSoundBounds),
            LeakChecks.memoryOf(subject -> new PreparedPolicy.OfRanker(CheckCluster.CANDIDATE, create(subject))));

    private static final int RANGES = 4;
    private static final String IMPURE =
            " The kernel keeps costs in an index, so they must depend on nothing but the arguments.";

    private RankerChecks() {}

    private static Ranker create(PluginUnderTest subject) {
        return subject.create(Ranker.class, CallMode.NON_BLOCKING);
    }

    private static void runWorkload(PluginUnderTest subject, Ranker ranker) {
        MixedWorkload.run(subject, new PreparedPolicy.OfRanker(CheckCluster.CANDIDATE, ranker));
    }

    /** Asks twice to find what one call leaves behind, and a ranker that is asked less often to find what many do. */
    private static void isPure(PluginUnderTest subject) {
        Ranker ranker = create(subject);
        Ranker second = create(subject);
        List<Double> costs = new ArrayList<>();
        runWorkload(subject, like(ranker, (node, shape, demand) -> {
            double cost = ranker.cost(node, shape, demand);
            double again = (costs.size() % 7 == 6 ? second : ranker).cost(node, shape, demand);
            subject.require(
                    Double.compare(cost, again) == 0,
                    () -> "cost gave " + cost + " and then " + again + " for " + node.id() + "." + IMPURE);
            costs.add(cost);
            return cost;
        }));
        requireSameAgain(subject, costs);
    }

    /** A replay finds what depends on a clock, or on the identity of objects. */
    private static void requireSameAgain(PluginUnderTest subject, List<Double> costs) {
        Ranker ranker = create(subject);
        List<Double> replayed = new ArrayList<>();
        runWorkload(subject, like(ranker, (node, shape, demand) -> {
            double cost = ranker.cost(node, shape, demand);
            replayed.add(cost);
            return cost;
        }));
        // Sets, because where a round ends depends on the machine, and with it how often a node is costed.
        Check.require(
                Set.copyOf(costs).equals(Set.copyOf(replayed)),
                () -> "The same workload, run twice, got different costs." + IMPURE);
    }

    private static void declaresDemand(PluginUnderTest subject) {
        Ranker ranker = create(subject);
        if (ranker.readsDemand()) {
            return;
        }
        runWorkload(subject, (node, shape, demand) -> {
            Demand other = new Demand(List.of(new Demand.Entry(node.capacity(), 0.5), new Demand.Entry(shape, 0.5)));
            double cost = ranker.cost(node, shape, Demand.NONE);
            subject.require(
                    Double.compare(cost, ranker.cost(node, shape, other)) == 0,
                    () -> "cost changed with the demand, but readsDemand() is false, so costs would go stale.");
            return cost;
        });
    }

    /** Each node is judged alone, and in a range with some that were costed before it. */
    private static void hasSoundBounds(PluginUnderTest subject) {
        Ranker ranker = create(subject);
        IdentityHashMap<Demand, Optional<CostBounds>> bounds = new IdentityHashMap<>();
        IdentityHashMap<Demand, List<double[]>> ranges = new IdentityHashMap<>();
        runWorkload(subject, like(ranker, (node, shape, demand) -> {
            double cost = ranker.cost(node, shape, demand);
            bounds.computeIfAbsent(demand, ranker::bounds).ifPresent(own -> {
                double[] measures = new double[own.measures()];
                own.measure(node, measures);
                List<double[]> recent = ranges.computeIfAbsent(demand, unused -> new ArrayList<>());
                recent.add(0, measures);
                recent.subList(Math.min(recent.size(), RANGES), recent.size()).clear();
                for (double[] least : recent) {
                    Arrays.setAll(least, index -> Math.min(least[index], measures[index]));
                    double floor = own.floor(least, shape);
                    subject.require(
                            floor <= cost,
                            () -> "floor gave " + floor + " for nodes that include " + node.id() + ", whose cost is "
                                    + cost + ". The kernel would pass over that node.");
                }
            });
            return cost;
        }));
    }

    private static Ranker like(Ranker original, Ranker costs) {
        return new Ranker() {
            @Override
            public double cost(NodeView node, Resources shape, Demand demand) {
                return costs.cost(node, shape, demand);
            }

            @Override
            public boolean readsDemand() {
                return original.readsDemand();
            }
        };
    }
}
