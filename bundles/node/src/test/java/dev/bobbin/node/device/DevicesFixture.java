package dev.bobbin.node.device;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.device.Device;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.ExtendedResources;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.LogRules;
import dev.bobbin.node.port.Program;
import dev.bobbin.node.port.RetryContext;
import dev.bobbin.node.port.Submitter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A node's devices on plugins and a host that the test controls. Device files that every Linux has stand in for GPUs. */
abstract class DevicesFixture implements DeviceIsolation {
    static final String GPU = "yarn.io/gpu";
    static final List<Path> FILES = Stream.of("null", "zero", "full", "random")
            .map(name -> Path.of("/dev", name))
            .toList();

    @TempDir
    Path conf;

    Devices devices;
    volatile Optional<String> whyOpen = Optional.empty();
    volatile Set<String> forbidden = Set.of();

    private final Map<String, String> settings = new HashMap<>(Map.of("yarn.resource-types", GPU));
    private final List<AvailablePlugin> installed = new CopyOnWriteArrayList<>();
    private volatile Configuration configuration;
    private long containers;

    @Override
    public Optional<String> whyDevicesAreOpen() {
        return whyOpen;
    }

    @Override
    public Optional<String> objection(Device device) {
        return forbidden.contains(device.id()) ? Optional.of("the host forbids it") : Optional.empty();
    }

    @Override
    public List<String> inForce() {
        return List.of();
    }

    static List<Device> gpus(int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> Device.of("gpu" + index, GPU, List.of(FILES.get(index))))
                .toList();
    }

    void set(String key, String value) throws IOException {
        settings.put(key, value);
        SiteFiles.write(conf.resolve("yarn-site.xml"), settings);
        configuration = Configuration.load(conf);
    }

    /** Starts with version 1 of the plugin acme. */
    FakePlugin start(List<Device> found) throws IOException {
        FakePlugin plugin = new FakePlugin("acme", "1", found);
        start(plugin);
        return plugin;
    }

    void start(FakePlugin plugin) throws IOException {
        set("acme.enabled", "true");
        installed.add(0, plugin.offer);
        restart();
    }

    /** As a new NodeManager would, with the same plugins and state. */
    void restart() {
        close();
        devices = new Devices(() -> List.copyOf(installed), () -> configuration, this, conf.resolve("state"), () -> {});
        check();
    }

    @AfterEach
    void close() {
        if (devices != null) {
            devices.close();
        }
    }

    /** Versions must come in rising order. */
    FakePlugin install(FakePlugin plugin) {
        installed.add(0, plugin.offer);
        check();
        return plugin;
    }

    void remove(FakePlugin plugin) {
        installed.remove(plugin.offer);
        check();
    }

    void check() {
        devices.check().join();
    }

    long offered() {
        return devices.inventory().counts().getOrDefault(GPU, 0L);
    }

    String faults() {
        return String.join("; ", devices.inventory().faults());
    }

    DeviceLease whole(long count) {
        return lease(
                count == 0 ? ExtendedResources.NONE : new ExtendedResources(Map.of(GPU, count), OptionalLong.empty()));
    }

    DeviceLease fraction(long thousandths, long slot) {
        return lease(new ExtendedResources(Map.of("bobbin/gpu-milli", thousandths), OptionalLong.of(slot)));
    }

    DeviceLease lease(ExtendedResources extras) {
        Bytes none = new Bytes(new byte[0]);
        LogRules.Filter all = new LogRules.Filter("", "");
        Launch launch = new Launch(
                new ContainerId(new AttemptId(new ApplicationId(1, 1), 1), ++containers),
                none,
                new Submitter("ada", none),
                Resources.of(1024, 1),
                extras,
                false,
                new Program(List.of("true"), Map.of(), Map.of(), RetryContext.NEVER),
                Map.of(),
                new LogRules(all, all, "", "", Map.of()));
        return devices.acquire(launch, Map.of(), false);
    }

    static DeviceGrant grantOf(DeviceLease lease) throws IOException {
        lease.settled().orTimeout(30, TimeUnit.SECONDS).join();
        return lease.grant();
    }

    /** The ids of a lease's devices, between commas. */
    static String visible(DeviceLease lease) throws IOException {
        return grantOf(lease).environment().get("VISIBLE");
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5));
    }
}
