package dev.bobbin.simulator;

import dev.bobbin.api.admission.AdmissionPlugin;
import dev.bobbin.api.admission.AdmissionPolicy;
import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.calculator.CalculatorPlugin;
import dev.bobbin.api.placement.PlacementHandler;
import dev.bobbin.api.placement.PlacementPlugin;
import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.ranker.RankerPlugin;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/** The least that a simulation needs under the default names, and two schedulers whose results can be worked out by hand. */
final class SimplePolicies implements PluginCatalog {
    static final String GRACE = "bobbin.plugin.urgent.grace";

    /** Those of the strict scheduler. */
    final AtomicInteger reviews = new AtomicInteger();

    private final List<Plugin<?>> plugins = new ArrayList<>(List.of(
            new Scheduling("capacity", context -> new Scheduler() {}),
            new Scheduling("strict", context -> new Strict()),
            new Scheduling(
                    "urgent",
                    context -> new Urgent(Duration.ofSeconds(
                            context.settingsWith("urgent.xml").integer(GRACE, 0)))),
            new Dominant("dominant"),
            new Placing("scheduler"),
            new Placing("disabled"),
            new Ranking("least-stranded")));

    void addAdmission(String name, AdmissionPolicy policy) {
        plugins.add(new Admitting(name, policy));
    }

    @Override
    public List<AvailablePlugin> offers() {
        return plugins.stream()
                .map(plugin -> new AvailablePlugin(plugin.kind(), plugin.name(), Set.of(), "test", "1", true, plugin))
                .toList();
    }

    private static Stream<? extends ApplicationView> applications(PartitionView partition) {
        return partition.root().children().stream().flatMap(leaf -> leaf.applications().stream());
    }

    /** First come, first served, with no overtaking. */
    private final class Strict implements Scheduler {
        @Override
        public Optional<Proposal> propose(PartitionView partition) {
            return applications(partition)
                    .filter(application -> !application.asks().isEmpty())
                    .min(Comparator.comparingLong(ApplicationView::arrival))
                    .map(oldest -> oldest.asks().get(0))
                    .filter(ask -> ask.obstacle().isEmpty())
                    .map(Proposal::place);
        }

        @Override
        public List<Proposal> review(PartitionView partition) {
            reviews.incrementAndGet();
            return List.of();
        }
    }

    /** An application with the tag "urgent" preempts the others. */
    private record Urgent(Duration grace) implements Scheduler {
        @Override
        public List<Proposal> review(PartitionView partition) {
            List<ContainerView> victims = applications(partition)
                    .<ContainerView>flatMap(other -> other.containers().stream())
                    .toList();
            return applications(partition)
                    .filter(application -> application.tags().contains("urgent"))
                    .flatMap(application -> application.asks().stream())
                    .filter(ask -> ask.claims() == 0)
                    .<Proposal>map(ask -> new Proposal.Preempt(victims, ask, grace))
                    .toList();
        }
    }

    private record Scheduling(String name, Function<PluginContext, Scheduler> factory) implements SchedulerPlugin {
        @Override
        public Scheduler create(PluginContext context) {
            return factory.apply(context);
        }
    }

    private record Admitting(String name, AdmissionPolicy policy) implements AdmissionPlugin {
        @Override
        public AdmissionPolicy create(PluginContext context) {
            return policy;
        }
    }

    private record Dominant(String name) implements CalculatorPlugin, Calculator {
        @Override
        public Calculator create(PluginContext context) {
            return this;
        }

        @Override
        public boolean enforces(ResourceType type) {
            return true;
        }

        @Override
        public double share(Resources part, Resources whole) {
            return part.dominantShareOf(whole);
        }
    }

    private record Placing(String name) implements PlacementPlugin {
        @Override
        public PlacementHandler create(PluginContext context) {
            return new PlacementHandler() {};
        }
    }

    private record Ranking(String name) implements RankerPlugin {
        @Override
        public Ranker create(PluginContext context) {
            return (node, shape, demand) -> 0;
        }
    }
}
