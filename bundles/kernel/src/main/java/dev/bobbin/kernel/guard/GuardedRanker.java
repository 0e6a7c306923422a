package dev.bobbin.kernel.guard;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.kernel.policy.PreparedPolicy;

/** A ranker that cannot throw. */
public final class GuardedRanker extends Guarded implements Ranker {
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
    public boolean readsDemand() {
        return readsDemand;
    }
}
