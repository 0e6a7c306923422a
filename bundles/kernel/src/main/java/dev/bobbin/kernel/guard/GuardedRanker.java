package dev.bobbin.kernel.guard;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.ranker.CostBounds;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A ranker that cannot throw. */
public final class GuardedRanker extends Guarded implements Ranker {
    private static final int MAX_VARIANTS = 256;

    /** One that {@link #forAsk} has given. Unlike the plugin's own, it can be compared outside the guard. */
    private final class Variant implements Ranker {
        private final Ranker own;

        Variant(Ranker own) {
            this.own = own;
        }

        @Override
        public double cost(NodeView node, Resources shape, Demand demand) {
            return measure(() -> own.cost(node, shape, demand), () -> 0);
        }
    }

    private final class Bounds implements CostBounds {
        private final CostBounds own;
        private final int measures;

        Bounds(CostBounds own) {
            this.own = own;
            measures = own.measures();
            if (measures < 0 || measures > MAX_MEASURES) {
                throw new IllegalStateException("its bounds have " + measures + " measures, not 0 to " + MAX_MEASURES);
            }
        }

        @Override
        public int measures() {
            return measures;
        }

        @Override
        public void measure(NodeView node, double[] into) {
            run(() -> own.measure(node, into));
        }

        /** Unlike a cost, a floor may be infinite. */
        @Override
        public double floor(double[] least, Resources shape) {
            return GuardedRanker.this.measure(
                    () -> Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, own.floor(least, shape))), () -> 0);
        }
    }

    /** Concurrent, because a thread may be abandoned while it compares two. */
    private final Map<Ranker, Variant> variants = new ConcurrentHashMap<>();

    private final Ranker ranker;
    private final boolean readsDemand;

    public GuardedRanker(PreparedPolicy.OfRanker policy) {
        super(PluginKind.RANKER, policy.name(), policy.ranker());
        this.ranker = policy.ranker();
        this.readsDemand = call(ranker::readsDemand, () -> false);
    }

    @Override
    public double cost(NodeView node, Resources shape, Demand demand) {
        return measure(() -> ranker.cost(node, shape, demand), () -> 0);
    }

    @Override
    public Ranker forAsk(AskView ask) {
        return call(ask, () -> guarded(ranker.forAsk(ask)), () -> this);
    }

    @Override
    public Optional<CostBounds> bounds(Demand demand) {
        return call(() -> ranker.bounds(demand).map(Bounds::new), Optional::empty);
    }

    private Ranker guarded(Ranker own) {
        if (own == ranker) {
            return this;
        }
        if (variants.size() >= MAX_VARIANTS && !variants.containsKey(own)) {
            variants.clear();
        }
        return variants.computeIfAbsent(own, Variant::new);
    }

    @Override
    public boolean readsDemand() {
        return readsDemand;
    }
}
