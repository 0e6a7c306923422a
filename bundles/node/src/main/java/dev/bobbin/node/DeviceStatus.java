package dev.bobbin.node;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceMetric;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.host.AvailablePlugin;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A node's devices, who holds them, and the plugins that found them.
 *
 * @param inForce what the host enforces on containers, a phrase each
 */
public record DeviceStatus(Isolation isolation, List<String> inForce, List<Driver> drivers, List<Unit> devices) {
    public boolean runs(AvailablePlugin plugin) {
        return plugin.kind() == PluginKind.DEVICE
                && drivers.stream()
                        .anyMatch(driver -> driver.name().equals(plugin.name())
                                && driver.version().equals(Optional.of(plugin.version())));
    }

    /** Whether a version runs, or is the last that has proved to work. */
    public boolean needs(AvailablePlugin plugin) {
        return runs(plugin)
                || drivers.stream()
                        .anyMatch(driver -> driver.name().equals(plugin.name())
                                && driver.proven().equals(Optional.of(plugin.version())));
    }

    /** Whether containers are kept from devices that they do not hold. */
    public enum Isolation {
        ENFORCED,
        WAIVED,
        UNAVAILABLE
    }

    /**
     * An installed device plugin.
     *
     * @param version the one that runs; empty if none does, because it is not enabled or has failed
     * @param faults what is wrong with it, or with a newer version
     * @param proven the version that an upgrade on trial falls back on
     * @param readied for how many containers the running driver has readied devices
     * @param failed for how many it has failed to
     */
    public record Driver(
            String name,
            Optional<String> version,
            List<String> faults,
            Optional<String> proven,
            long readied,
            long failed) {}

    /**
     * A device. The node may withhold one that its plugin does not.
     *
     * @param utilisation from 0 to 1, at the latest check
     * @param metrics as of that check
     */
    public record Unit(
            Device device,
            String plugin,
            OptionalDouble utilisation,
            List<DeviceMetric> metrics,
            List<Holder> holders) {}

    /**
     * A container's hold on a device. The figures are the device's, so its sharers cannot be told apart by them.
     *
     * @param meanUtilisation over the checks since it took the device
     * @param idleSince the first of the unbroken checks up to now that found the device idle
     */
    public record Holder(
            ContainerId container,
            String user,
            int thousandths,
            Instant since,
            OptionalDouble meanUtilisation,
            Optional<Instant> idleSince) {}
}
