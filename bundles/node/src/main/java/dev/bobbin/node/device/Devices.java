package dev.bobbin.node.device;

import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Threads;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.node.DeviceStatus;
import dev.bobbin.node.port.Launch;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's devices: it checks them on a timer, lends them to containers, and says what it has. Thread-safe. */
public final class Devices implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Devices.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final DeviceSettings settings;
    private final DeviceEligibility eligibility;
    private final DeviceAllocations allocations = new DeviceAllocations(InstantSource.system());
    private final DeviceDiscovery discovery;
    private final Set<DeviceLease> leases = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("node-devices"));

    /**
     * Calls no plugin yet.
     *
     * @param configuration as it is on disk by now
     * @param stateFolder where plugins keep what they have learnt. The node's record of them lies beside it
     * @param onCheck runs whenever the {@link #inventory} may have changed
     */
    public Devices(
            PluginCatalog plugins,
            Supplier<Configuration> configuration,
            DeviceIsolation isolation,
            Path stateFolder,
            Runnable onCheck) {
        settings = DeviceSettings.from(configuration.get());
        eligibility = new DeviceEligibility(isolation, settings.isWaived());
        discovery = new DeviceDiscovery(
                plugins,
                configuration,
                settings,
                eligibility,
                allocations,
                new DriverRecords(Path.of(stateFolder + ".json")),
                name -> hostOf(name, stateFolder),
                () -> {
                    leases.forEach(DeviceLease::denyNewFiles);
                    onCheck.run();
                });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // inBackground logs a failure.
    private DeviceHost hostOf(String plugin, Path stateFolder) {
        return new DriverHost(stateFolder, plugin, this::inBackground, () -> discovery.check(plugin));
    }

    /** Gives the plugins a moment, so that the node usually registers with its devices, and checks from then on. */
    public void schedule(ScheduledExecutorService timer) {
        check().completeOnTimeout(null, TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        Threads.repeat(timer, settings.checkInterval(), () -> check().join());
    }

    /** Has every plugin find its devices now, side by side. Never completes exceptionally. */
    public CompletableFuture<Void> check() {
        return CompletableFuture.allOf(discovery.names().stream()
                .map(name -> inBackground(() -> discovery.check(name)))
                .toArray(CompletableFuture<?>[]::new));
    }

    /** Lets an upgrade take over at the next check, even if it finds fewer devices than the version before. */
    public void allowFewerDevices(AvailablePlugin version) {
        discovery.versionsOf(version.name()).allowFewerDevices(version);
    }

    public Inventory inventory() {
        return discovery.inventory();
    }

    public DeviceStatus status() {
        return new DeviceStatus(
                eligibility.status(), eligibility.isolation().inForce(), discovery.describe(), allocations.describe());
    }

    /**
     * Starts to assign and ready what a launch was granted, and returns at once. Every container takes a lease, since
     * one without devices must be kept from those of others.
     *
     * @param files its localised resources, by the names that the application gave them
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The lease has the outcome, and inBackground logs a failure.
    public DeviceLease acquire(Launch launch, Map<String, Path> files, boolean isDocker) {
        boolean isIsolated = isDocker || eligibility.status() == DeviceStatus.Isolation.ENFORCED;
        DeviceUser user = new DeviceUser(
                launch.id(), Map.copyOf(launch.program().environment()), Map.copyOf(files), isDocker, isIsolated);
        DeviceLease lease = lease(launch);
        if (launch.extras().amounts().isEmpty()) {
            lease.acquire(user);
        } else {
            inBackground(() -> lease.acquire(user));
        }
        return lease;
    }

    /** A lease that has settled, for a container that got its devices from an earlier NodeManager. */
    public DeviceLease resume(Launch launch, DeviceGrant grant, List<HeldDevice> held) {
        DeviceLease lease = lease(launch);
        lease.resume(grant, held);
        return lease;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // inBackground logs a failure.
    private DeviceLease lease(Launch launch) {
        DeviceLease lease = new DeviceLease(launch, discovery, allocations, settings);
        leases.add(lease);
        lease.ended().thenRun(() -> leases.remove(lease));
        if (!launch.extras().amounts().isEmpty()) {
            lease.ended().thenRun(() -> inBackground(lease::release));
        }
        return lease;
    }

    /** Does nothing once the node has closed. */
    private CompletableFuture<Void> inBackground(Runnable task) {
        try {
            return CompletableFuture.runAsync(task, threads).exceptionally(failure -> {
                LOG.error("Work on the node's devices failed", failure);
                return null;
            });
        } catch (RejectedExecutionException e) {
            return CompletableFuture.completedFuture(null);
        }
    }

    /** Lets plugins finish releasing devices, for a moment, and stops them. */
    @Override
    public void close() {
        Threads.drain(threads, TIMEOUT);
        discovery.stop();
    }
}
