package dev.bobbin.kernel.policy;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.calculator.CalculatorPlugin;
import dev.bobbin.api.placement.PlacementHandler;
import dev.bobbin.api.placement.PlacementPlugin;
import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.plugin.Policy;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.ranker.RankerPlugin;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.settings.ConfigurationException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A policy that has read its configuration and is ready to be adopted. */
public sealed interface PreparedPolicy {
    /** The name of its plugin. */
    String name();

    /** The plugin's own object. */
    Policy instance();

    /** As {@link Policy#declaredHarms}. This runs the plugin's code. */
    default Map<Harm, String> declaredHarms() {
        return Map.copyOf(instance().declaredHarms());
    }

    /** The queues that it brings, which only a scheduler can. */
    default Optional<QueuePlan> plan() {
        return Optional.empty();
    }

    /**
     * Creates a plugin's policy. This reads files, so it must not run on the kernel's thread.
     *
     * @throws ConfigurationException if the plugin refuses its configuration, throws, or is not of a kind that the
     *     kernel runs
     */
    static PreparedPolicy of(Plugin<?> plugin, PluginContext context) {
        String name = plugin.name();
        try {
            if (plugin instanceof SchedulerPlugin factory) {
                Scheduler scheduler = factory.create(context);
                return new OfScheduler(name, scheduler, Objects.requireNonNull(scheduler.queuePlan()));
            }
            if (plugin instanceof CalculatorPlugin factory) {
                return new OfCalculator(name, Objects.requireNonNull(factory.create(context)));
            }
            if (plugin instanceof PlacementPlugin factory) {
                return new OfPlacement(name, Objects.requireNonNull(factory.create(context)));
            }
            if (plugin instanceof RankerPlugin factory) {
                return new OfRanker(name, Objects.requireNonNull(factory.create(context)));
            }
        } catch (ConfigurationException e) {
            throw e;
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            throw new ConfigurationException("The " + plugin.kind().label() + " " + name + " failed to start: " + e);
        }
        throw new ConfigurationException(
                "The ResourceManager does not run " + plugin.kind().label() + " plugins");
    }

    /** A scheduler, and the queue plan that it brings. */
    record OfScheduler(String name, Scheduler scheduler, Optional<QueuePlan> plan) implements PreparedPolicy {
        @Override
        public Policy instance() {
            return scheduler;
        }
    }

    /** A calculator. */
    record OfCalculator(String name, Calculator calculator) implements PreparedPolicy {
        @Override
        public Policy instance() {
            return calculator;
        }
    }

    /** A placement handler. */
    record OfPlacement(String name, PlacementHandler handler) implements PreparedPolicy {
        @Override
        public Policy instance() {
            return handler;
        }
    }

    /** A ranker. */
    record OfRanker(String name, Ranker ranker) implements PreparedPolicy {
        @Override
        public Policy instance() {
            return ranker;
        }
    }
}
