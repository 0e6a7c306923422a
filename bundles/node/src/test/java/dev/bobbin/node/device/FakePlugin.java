package dev.bobbin.node.device;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.device.DeviceMetric;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.host.AvailablePlugin;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** One version of a plugin, which does what a test tells it to and is its own driver. */
final class FakePlugin implements DevicePlugin, DeviceDriver {
    /** Runs before a call does its work. */
    interface Hook {
        void run() throws IOException, InterruptedException;
    }

    final AvailablePlugin offer;
    final List<String> released = new CopyOnWriteArrayList<>();
    volatile List<Device> devices;
    volatile Map<String, Double> utilisation = Map.of();
    final AtomicInteger running = new AtomicInteger();
    final AtomicInteger starts = new AtomicInteger();
    volatile Consumer<Settings> onCreate = settings -> {};
    volatile DeviceHost host;
    volatile Map<String, List<DeviceMetric>> metrics = Map.of();
    volatile List<String> faults = List.of();
    volatile Hook onDiscover = () -> {};
    volatile Hook onPrepare = () -> {};
    volatile UnaryOperator<List<Device>> onChoose = chosen -> chosen;
    volatile String flavour = "";

    FakePlugin(String name, String version, List<Device> devices) {
        this.devices = devices;
        offer = new AvailablePlugin(PluginKind.DEVICE, name, Set.of(), "com.acme." + name, version, false, this);
    }

    @Override
    public String name() {
        return offer.name();
    }

    @Override
    public boolean isEnabled(Settings settings) {
        return settings.flag("acme.enabled", true);
    }

    @Override
    public DeviceDriver create(PluginContext context) {
        onCreate.accept(context.settings());
        flavour = "" + context.settings().integer("acme.flavour", 0);
        return this;
    }

    @Override
    public List<Device> discover() throws IOException {
        run(onDiscover);
        return devices;
    }

    @Override
    public List<Device> choose(List<Device> free, int count, DeviceUser container) {
        return onChoose.apply(free.subList(0, count));
    }

    @Override
    public DeviceAccess prepare(List<DeviceShare> shares, DeviceUser container) throws IOException {
        run(onPrepare);
        return DeviceAccess.of(Map.of("VISIBLE", ids(shares), "VERSION", offer.version()));
    }

    @Override
    public Map<String, String> environmentOfOthers() {
        return Map.of("VISIBLE", "");
    }

    @Override
    public void release(List<DeviceShare> shares) {
        released.add(ids(shares));
    }

    @Override
    public Map<String, Double> utilisation() {
        return utilisation;
    }

    @Override
    public Map<String, List<DeviceMetric>> metrics(DeviceHost node) {
        return metrics;
    }

    @Override
    public List<String> faults(DeviceHost node) {
        return faults;
    }

    @Override
    public void start(DeviceHost node) {
        host = node;
        starts.incrementAndGet();
        running.incrementAndGet();
    }

    @Override
    public void stop(DeviceHost node) {
        running.decrementAndGet();
    }

    private static String ids(List<DeviceShare> shares) {
        return shares.stream().map(share -> share.device().id()).collect(Collectors.joining(","));
    }

    private static void run(Hook hook) throws IOException {
        try {
            hook.run();
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }
}
