package dev.bobbin.web.rm.server;

import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginExecutor;
import dev.bobbin.host.PluginHost;
import dev.bobbin.host.PluginListener;
import dev.bobbin.host.PluginUse;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Offers the scheduler "lottery" and any other plugins given, and refuses every change. */
final class OneScheduler implements PluginHost, SchedulerPlugin {
    private final List<Plugin<?>> others;

    OneScheduler(Plugin<?>... others) {
        this.others = List.of(others);
    }

    @Override
    public List<AvailablePlugin> offers() {
        return Stream.concat(Stream.of(this), others.stream())
                .map(plugin ->
                        new AvailablePlugin(plugin.kind(), plugin.name(), Set.of(), "example", "1.0.0", false, plugin))
                .toList();
    }

    @Override
    public List<AvailablePlugin> install(InputStream jar) throws IOException {
        throw new PluginException(PluginException.Fault.INVALID, "got " + jar.readAllBytes().length + " bytes");
    }

    @Override
    public <T> T tryOut(InputStream jar, Function<List<AvailablePlugin>, T> trial) throws IOException {
        return trial.apply(install(jar));
    }

    @Override
    public List<AvailablePlugin> remove(String name, Function<AvailablePlugin, Optional<String>> veto) {
        throw new PluginException(PluginException.Fault.UNKNOWN, "no " + name);
    }

    @Override
    public void addListener(PluginListener listener) {}

    @Override
    public PluginExecutor executor() {
        return new PluginExecutor();
    }

    @Override
    public void close() {}

    @Override
    public String name() {
        return "lottery";
    }

    @Override
    public Scheduler create(PluginContext context) {
        return new Scheduler() {};
    }

    @Override
    public List<AvailablePlugin> reinstate(String name) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void addUse(PluginUse use) {}
}
