package dev.bobbin.testkit.conformance;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.calculator.CalculatorPlugin;
import dev.bobbin.api.placement.PlacementHandler;
import dev.bobbin.api.placement.PlacementPlugin;
import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.ranker.RankerPlugin;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;

/** A plugin that offers a policy which has been made already. */
abstract class FixedPlugin<T> implements Plugin<T> {
    private final T policy;

    private FixedPlugin(T policy) {
        this.policy = policy;
    }

    static Plugin<?> of(Scheduler scheduler) {
        final class OfKind extends FixedPlugin<Scheduler> implements SchedulerPlugin {
            OfKind() {
                super(scheduler);
            }
        }
        return new OfKind();
    }

    static Plugin<?> of(Calculator calculator) {
        final class OfKind extends FixedPlugin<Calculator> implements CalculatorPlugin {
            OfKind() {
                super(calculator);
            }
        }
        return new OfKind();
    }

    static Plugin<?> of(Ranker ranker) {
        final class OfKind extends FixedPlugin<Ranker> implements RankerPlugin {
            OfKind() {
                super(ranker);
            }
        }
        return new OfKind();
    }

    static Plugin<?> of(PlacementHandler handler) {
        final class OfKind extends FixedPlugin<PlacementHandler> implements PlacementPlugin {
            OfKind() {
                super(handler);
            }
        }
        return new OfKind();
    }

    @Override
    public String name() {
        return "candidate";
    }

    @Override
    public T create(PluginContext context) {
        return policy;
    }
}
