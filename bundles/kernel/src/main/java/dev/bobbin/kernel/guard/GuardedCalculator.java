package dev.bobbin.kernel.guard;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.policy.PreparedPolicy;

/** A calculator that cannot throw, or grant more than a shape. */
public final class GuardedCalculator extends Guarded implements Calculator {
    private final Calculator calculator;

    public GuardedCalculator(PreparedPolicy.OfCalculator policy) {
        super(PluginKind.CALCULATOR, policy.name(), policy.calculator());
        this.calculator = policy.calculator();
    }

    @Override
    public boolean enforces(ResourceType type) {
        return call(() -> calculator.enforces(type), () -> true);
    }

    @Override
    public double share(Resources part, Resources whole) {
        return measure(() -> calculator.share(part, whole), () -> part.dominantShareOf(whole));
    }

    @Override
    public Resources granted(Resources shape) {
        return call(() -> within(shape, calculator.granted(shape)), () -> shape);
    }

    private static Resources within(Resources shape, Resources size) {
        if (!size.fitsIn(shape) || (size.memory() <= 0 && shape.memory() > 0)) {
            throw new IllegalStateException("the calculator granted " + size + " for the shape " + shape);
        }
        return size;
    }
}
