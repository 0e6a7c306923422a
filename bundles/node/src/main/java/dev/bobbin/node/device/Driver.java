package dev.bobbin.node.device;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One version of a plugin at work. Its answers are checked and copied before they leave the guard. Thread-safe. */
final class Driver {
    private static final Logger LOG = LoggerFactory.getLogger(Driver.class);
    private static final int MOST_DEVICES = 4096;

    private final DriverGuard guard;
    private final DeviceSettings limits;
    private final DeviceDriver driver;
    private final Map<String, String> environmentOfOthers;

    private Driver(DriverGuard guard, DeviceSettings limits, DeviceDriver driver) {
        this.guard = guard;
        this.limits = limits;
        this.driver = driver;
        environmentOfOthers = Map.copyOf(driver.environmentOfOthers());
    }

    /** Empty if the configuration does not enable the plugin. */
    static Optional<Driver> start(DriverGuard guard, DeviceSettings limits, Configuration configuration)
            throws DriverFault {
        String name = guard.offer().name();
        PluginContext context = configuration.pluginContext(warning -> LOG.warn("{}: {}", name, warning));
        return guard.call("start", limits.callLimit(), () -> {
            DevicePlugin plugin = (DevicePlugin) guard.offer().plugin();
            return plugin.isEnabled(configuration.settings())
                    ? Optional.of(new Driver(guard, limits, plugin.create(context)))
                    : Optional.empty();
        });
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

    /** Leaves out figures that are not from 0 to 1. */
    Map<String, Double> utilisation() throws DriverFault {
        return guard.call(
                "measure its devices",
                limits.callLimit(),
                () -> driver.utilisation().entrySet().stream()
                        .filter(figure -> figure.getValue() >= 0 && figure.getValue() <= 1)
                        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)));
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

    DeviceAccess prepare(List<DeviceShare> shares, DeviceUser container) throws DriverFault {
        return guard.call("ready the devices", limits.prepareLimit(), () -> driver.prepare(shares, container));
    }

    void release(List<DeviceShare> shares) throws DriverFault {
        guard.call("release devices", limits.prepareLimit(), () -> {
            driver.release(shares);
            return true;
        });
    }
}
