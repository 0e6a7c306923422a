package dev.bobbin.resourcemanager.policy;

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
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.LeftOutPlugin;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginExecutor;
import dev.bobbin.host.PluginHost;
import dev.bobbin.host.PluginListener;
import dev.bobbin.host.PluginUse;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** A host whose plugins are plain objects. */
final class ListedPlugins implements PluginHost {
    private final List<AvailablePlugin> offers = new CopyOnWriteArrayList<>();
    private final PluginExecutor executor = new PluginExecutor();

    /** Whether the plugins that are added next come with the distribution. */
    boolean addsBuiltIns;

    private final List<LeftOutPlugin> leftOut = new ArrayList<>();

    /** What an installation does first. */
    Runnable arrives = () -> {};

    /** The later of two versions is the newer. */
    void add(Plugin<?> plugin, String version, String... aliases) {
        offers.add(
                0,
                new AvailablePlugin(
                        plugin.kind(), plugin.name(), Set.of(aliases), plugin.name(), version, addsBuiltIns, plugin));
    }

    void addScheduler(String name, String version, Function<PluginContext, Scheduler> factory, String... aliases) {
        add(
                new SchedulerPlugin() {
                    @Override
                    public String name() {
                        return name;
                    }

                    @Override
                    public Scheduler create(PluginContext context) {
                        return factory.apply(context);
                    }
                },
                version,
                aliases);
    }

    void addCalculator(String name, String... aliases) {
        add(
                new CalculatorPlugin() {
                    @Override
                    public String name() {
                        return name;
                    }

                    @Override
                    public Calculator create(PluginContext context) {
                        return new Calculator() {
                            @Override
                            public boolean enforces(ResourceType type) {
                                return true;
                            }

                            @Override
                            public double share(Resources part, Resources whole) {
                                return part.dominantShareOf(whole);
                            }
                        };
                    }
                },
                "1",
                aliases);
    }

    void addHandler(String name) {
        add(
                new PlacementPlugin() {
                    @Override
                    public String name() {
                        return name;
                    }

                    @Override
                    public PlacementHandler create(PluginContext context) {
                        return new PlacementHandler() {};
                    }
                },
                "1");
    }

    void addRanker(String name) {
        add(
                new RankerPlugin() {
                    @Override
                    public String name() {
                        return name;
                    }

                    @Override
                    public Ranker create(PluginContext context) {
                        return (node, shape, demand) -> 0;
                    }
                },
                "1");
    }

    @Override
    public List<AvailablePlugin> offers() {
        return List.copyOf(offers);
    }

    /** Takes the plugin that was added last for the jar's. */
    @Override
    public List<AvailablePlugin> install(InputStream jar) {
        arrives.run();
        return List.of(offers.get(0));
    }

    /** Likewise, and hides it meanwhile. */
    @Override
    public <T> T tryOut(InputStream jar, Function<List<AvailablePlugin>, T> trial) {
        AvailablePlugin hidden = offers.remove(0);
        try {
            return trial.apply(List.of(hidden));
        } finally {
            offers.add(0, hidden);
        }
    }

    @Override
    public List<AvailablePlugin> remove(String name, Function<AvailablePlugin, Optional<String>> veto) {
        List<AvailablePlugin> leaving = offers.stream()
                .filter(offer -> offer.name().equals(name) || offer.origin().equals(name))
                .toList();
        leaving.forEach(offer -> veto.apply(offer).ifPresent(cause -> {
            throw new PluginException(PluginException.Fault.CONFLICT, cause);
        }));
        offers.removeAll(leaving);
        return leaving;
    }

    @Override
    public void addListener(PluginListener listener) {}

    @Override
    public PluginExecutor executor() {
        return executor;
    }

    @Override
    public void close() {}

    @Override
    public List<AvailablePlugin> reinstate(String name) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void addUse(PluginUse use) {}

    /** As after a crash. */
    void leaveOut(String origin) {
        offers.removeIf(offer -> offer.origin().equals(origin));
        leftOut.add(new LeftOutPlugin(origin, 42, "It called System.exit."));
    }

    @Override
    public List<LeftOutPlugin> leftOut() {
        return leftOut;
    }
}
