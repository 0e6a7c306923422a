package dev.bobbin.client.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node's devices.
 *
 * @param deviceIsolation {@code enforced}, {@code waived} or {@code unavailable}
 * @param inForce what the host enforces on containers, a phrase each
 */
public record DevicesInfo(
        String node, String deviceIsolation, List<String> inForce, List<Plugin> plugins, List<Device> devices) {
    /**
     * A device plugin.
     *
     * @param version the one that runs; null if none does
     * @param readied for how many containers that has readied devices since it started; null from a node of an earlier release
     * @param failed for how many it has failed to; null likewise
     */
    public record Plugin(
            String name,
            @Nullable String version,
            List<String> faults,
            @Nullable Long readied,
            @Nullable Long failed) {}

    /**
     * A device.
     *
     * @param withheld why no container may have it; null if one may
     * @param utilisation from 0 to 1; null if the plugin cannot tell
     * @param metrics the plugin's other figures, by names such as {@code power_watts}; null from a node of an earlier version
     */
    public record Device(
            String type,
            String id,
            String plugin,
            List<String> files,
            Map<String, String> attributes,
            @Nullable String withheld,
            @Nullable Double utilisation,
            @Nullable Map<String, Double> metrics,
            List<Holder> holders) {}

    /**
     * A container's hold on a device.
     *
     * @param since in epoch milliseconds
     * @param meanUtilisation of the device since then
     * @param idleMillis for how long every check has found the device idle; null if the latest did not
     */
    public record Holder(
            String container,
            String user,
            int thousandths,
            long since,
            @Nullable Double meanUtilisation,
            @Nullable Long idleMillis) {}
}
