package dev.bobbin.node.device;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The settings of the devices' life cycle, which are read once.
 *
 * @param isWaived whether devices are offered without isolation
 * @param expectedTypes those that only a plugin may count, even before one has found a device
 * @param callLimit for every call into a plugin but those that ready or release devices
 * @param prepareLimit for those
 * @param waitLimit for a device's last holder to exit
 */
record DeviceSettings(
        boolean isWaived,
        boolean sharesGpus,
        Set<String> expectedTypes,
        Duration checkInterval,
        Duration callLimit,
        Duration prepareLimit,
        Duration waitLimit) {
    static final String ISOLATION = "bobbin.nodemanager.device-isolation";

    private static final String PREFIX = "bobbin.nodemanager.";
    private static final String HADOOP_PLUGINS = "yarn.nodemanager.resource-plugins";
    private static final List<String> HADOOP_TYPES = List.of(DeviceRequest.GPU, "yarn.io/fpga");

    static DeviceSettings from(Configuration configuration) {
        Settings settings = configuration.settings();
        return new DeviceSettings(
                settings.parse(ISOLATION, DeviceSettings::waives).orElse(false),
                settings.flag(PREFIX + "share-gpus", true),
                expectedTypes(configuration),
                settings.millis(PREFIX + "device-check-interval-ms", Duration.ofSeconds(30)),
                settings.millis(PREFIX + "device-call-timeout-ms", Duration.ofSeconds(40)),
                settings.millis(PREFIX + "device-prepare-timeout-ms", Duration.ofMinutes(30)),
                settings.millis(PREFIX + "device-wait-timeout-ms", Duration.ofMinutes(2)));
    }

    private static boolean waives(String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "required" -> false;
            case "none" -> true;
            default -> throw new IllegalArgumentException("'" + value + "' is neither required nor none");
        };
    }

    private static Set<String> expectedTypes(Configuration configuration) {
        Settings settings = configuration.settings();
        Set<String> types = new HashSet<>();
        for (String type : settings.list(HADOOP_PLUGINS)) {
            if (HADOOP_TYPES.contains(type)) {
                types.add(type);
            } else {
                String cause = "ignored '" + type + "', which is neither " + String.join(" nor ", HADOOP_TYPES);
                configuration.warn(settings.find(HADOOP_PLUGINS).orElseThrow().fault(cause));
            }
        }
        return Set.copyOf(types);
    }
}
