package dev.bobbin.kernel.guard;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.util.Map;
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
