package dev.bobbin.kernel.guard;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.placement.PlacementHandler;
import dev.bobbin.api.placement.PlacementProblem;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.time.Duration;
import java.util.Optional;

/** A placement handler that cannot throw. */
public final class GuardedHandler extends Guarded implements PlacementHandler {
    private final PlacementHandler handler;
    private final boolean repeatsAdd;
    private final Duration patience;

    public GuardedHandler(PreparedPolicy.OfPlacement policy) {
        super(PluginKind.PLACEMENT, policy.name(), policy.handler());
        this.handler = policy.handler();
        this.repeatsAdd = call(handler::repeatsAdd, () -> false);
        this.patience = call(handler::patience, () -> Duration.ZERO);
    }

    @Override
    public Optional<String> objection(Constraint constraint) {
        return call(() -> handler.objection(constraint), Optional::empty);
    }

    @Override
    public boolean repeatsAdd() {
        return repeatsAdd;
    }

    @Override
    public Duration patience() {
        return patience;
    }

    @Override
    public Solution solve(PlacementProblem problem) {
        return call(() -> handler.solve(problem), () -> Solution.NONE);
    }
}
