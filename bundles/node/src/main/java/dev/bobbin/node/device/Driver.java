package dev.bobbin.node.device;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.device.DeviceMetric;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One version of a plugin at work. Its answers are checked and copied before they leave the guard. Thread-safe. */
final class Driver {
    private static final Logger LOG = LoggerFactory.getLogger(Driver.class);
    private static final int MOST_DEVICES = 4096;
    private static final int MOST_METRICS = 64;
    private static final int MOST_FAULTS = 8;
    private static final Duration STOP_LIMIT = Duration.ofSeconds(5);

    private final DriverGuard guard;
    private final DeviceSettings limits;
    private final DeviceDriver driver;
    private final Map<String, String> environmentOfOthers;
    private final DeviceHost host;
    private final Runnable afterStop;
    private final AtomicLong readied = new AtomicLong();
    private final AtomicLong failed = new AtomicLong();
    private int preparing;
    private boolean isRetired;

    private Driver(DriverGuard guard, DeviceSettings limits, DeviceDriver driver, DeviceHost host, Runnable afterStop) {
        this.host = host;
        this.afterStop = afterStop;
        this.guard = guard;
        this.limits = limits;
        this.driver = driver;
        environmentOfOthers = Map.copyOf(driver.environmentOfOthers());
    }

    /** Empty if the settings do not enable the plugin. The catalogue keeps its code loaded until it has stopped. */
    static Optional<Driver> start(
            DriverGuard guard, DeviceSettings limits, SettingsRead read, DeviceHost host, PluginCatalog catalogue)
            throws DriverFault {
        String name = guard.offer().name();
        PluginContext context = read.context(warning -> LOG.warn("{}: {}", name, warning));
        Runnable letGo = catalogue.retain(guard.offer());
        Optional<Driver> started = Optional.empty();
        try {
            started = guard.call("start", limits.callLimit(), () -> {
                DevicePlugin plugin = (DevicePlugin) guard.offer().plugin();
                if (!plugin.isEnabled(read.settings())) {
                    return Optional.empty();
                }
                Driver created = new Driver(guard, limits, plugin.create(context), host, letGo);
                created.driver.start(host);
                return Optional.of(created);
            });
            return started;
        } finally {
            if (started.isEmpty()) {
                letGo.run();
            }
        }
    }

    AvailablePlugin offer() {
        return guard.offer();
    }

    Map<String, String> environmentOfOthers() {
        return environmentOfOthers;
    }

    List<Device> discover() throws DriverFault {
        return guard.call("find its devices", limits.callLimit(), () -> {
            List<Device> devices = List.copyOf(driver.discover());
            if (devices.size() > MOST_DEVICES) {
                throw new IOException("it found " + devices.size() + ", and the limit is " + MOST_DEVICES);
            }
            Set<NodeDevice.Key> seen = new HashSet<>();
            for (Device device : devices) {
                Objects.requireNonNull(device.withheld());
                if (device.id().isBlank() || device.resourceType().isBlank()) {
                    throw new IOException("a device has no id or no resource type");
                }
                if (!seen.add(NodeDevice.Key.of(device))) {
                    throw new IOException("two of " + device.resourceType() + " have the id " + device.id());
                }
            }
            return devices;
        });
    }

    List<String> faults() throws DriverFault {
        return guard.call(
                "name its faults",
                limits.callLimit(),
                () -> driver.faults(host).stream()
                        .limit(MOST_FAULTS)
                        .map(fault -> offer().name() + ": " + fault)
                        .toList());
    }

    /** By each device's id. Leaves out a utilisation that is not from 0 to 1. */
    Map<String, DeviceReadings> measure(List<Device> devices) throws DriverFault {
        return guard.call("measure its devices", limits.callLimit(), () -> {
            Map<String, Double> utilisation = driver.utilisation();
            Map<String, List<DeviceMetric>> metrics = driver.metrics(host);
            Map<String, DeviceReadings> readings = new HashMap<>();
            for (Device device : devices) {
                double busy = utilisation.getOrDefault(device.id(), Double.NaN);
                List<DeviceMetric> figures = List.copyOf(metrics.getOrDefault(device.id(), List.of()));
                if (figures.stream()
                                .map(DeviceMetric::name)
                                .distinct()
                                .limit(MOST_METRICS)
                                .count()
                        < figures.size()) {
                    throw new IOException(device.id() + " has two metrics of one name, or more than " + MOST_METRICS);
                }
                readings.put(
                        device.id(),
                        new DeviceReadings(
                                busy >= 0 && busy <= 1 ? OptionalDouble.of(busy) : OptionalDouble.empty(), figures));
            }
            return readings;
        });
    }

    List<NodeDevice> choose(List<NodeDevice> free, int count, DeviceUser container) throws DriverFault {
        return guard.call("choose devices", limits.callLimit(), () -> {
            List<Device> devices =
                    free.stream().map(NodeDevice::device).collect(Collectors.toCollection(ArrayList::new));
            List<NodeDevice.Key> picks = driver.choose(devices, count, container).stream()
                    .map(NodeDevice.Key::of)
                    .toList();
            List<NodeDevice> chosen = picks.stream()
                    .distinct()
                    .flatMap(pick -> free.stream().filter(each -> each.key().equals(pick)))
                    .toList();
            if (picks.size() != count || chosen.size() != count) {
                throw new IllegalStateException(picks + " are not " + count + " of the free devices");
            }
            return chosen;
        });
    }

    ContainerEdits prepare(List<DeviceShare> shares, DeviceUser container) throws DriverFault {
        boolean delaysStop = beginPreparing();
        try {
            ContainerEdits edits = guard.call(
                    "ready the devices", limits.prepareLimit(), () -> driver.prepareEdits(shares, container));
            readied.incrementAndGet();
            return edits;
        } catch (DriverFault fault) {
            failed.incrementAndGet();
            throw fault;
        } finally {
            if (delaysStop && endPreparing()) {
                stop();
            }
        }
    }

    /** For how many containers it has readied devices. */
    long readied() {
        return readied.get();
    }

    /** For how many it has failed to. */
    long failed() {
        return failed.get();
    }

    private synchronized boolean beginPreparing() {
        if (!isRetired) {
            preparing++;
        }
        return !isRetired;
    }

    /** Whether the driver is now due to stop. */
    private synchronized boolean endPreparing() {
        return --preparing == 0 && isRetired;
    }

    /** Stops the driver, as soon as it is readying no container. */
    void retire() {
        boolean isDue;
        synchronized (this) {
            isDue = !isRetired && preparing == 0;
            isRetired = true;
        }
        if (isDue) {
            stop();
        }
    }

    private void stop() {
        try {
            guard.call("stop", STOP_LIMIT, () -> {
                driver.stop(host);
                return true;
            });
        } catch (DriverFault fault) {
            LOG.warn("{}", fault.getMessage());
        } finally {
            afterStop.run();
        }
    }

    void release(List<DeviceShare> shares) throws DriverFault {
        guard.call("release devices", limits.prepareLimit(), () -> {
            driver.release(shares);
            return true;
        });
    }
}
