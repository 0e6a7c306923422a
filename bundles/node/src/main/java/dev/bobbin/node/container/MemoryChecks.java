package dev.bobbin.node.container;

import dev.bobbin.api.settings.Settings;
import java.time.Duration;

/**
 * The settings of the {@link MemoryMonitor}.
 *
 * @param measures whether containers are measured at all
 */
public record MemoryChecks(
        boolean measures, boolean limitsPhysical, boolean limitsVirtual, double virtualRatio, Duration interval) {
    private static final String PREFIX = "yarn.nodemanager.";

    public static MemoryChecks of(Settings settings) {
        boolean measures = settings.flag(PREFIX + "container-monitor.enabled", true);
        return new MemoryChecks(
                measures,
                measures && settings.flag(PREFIX + "pmem-check-enabled", true),
                // Hadoop's default is on. But a JVM reserves over 1 GB of addresses that it never uses, and would die
                // of it.
                measures && settings.flag(PREFIX + "vmem-check-enabled", false),
                settings.parse(PREFIX + "vmem-pmem-ratio", MemoryChecks::ratio).orElse(2.1),
                Duration.ofMillis(settings.integer(
                        PREFIX + "container-monitor.interval-ms",
                        settings.integer(PREFIX + "resource-monitor.interval-ms", 3000))));
    }

    private static double ratio(String text) {
        double ratio = Double.parseDouble(text);
        if (!(ratio >= 1)) {
            throw new IllegalArgumentException(text + " must be at least 1");
        }
        return ratio;
    }
}
