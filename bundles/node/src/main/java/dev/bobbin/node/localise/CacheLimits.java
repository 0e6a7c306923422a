package dev.bobbin.node.localise;

import dev.bobbin.api.settings.Settings;
import java.time.Duration;

/**
 * The settings of the {@link ResourceCache}.
 *
 * @param threads for the downloads of each application
 */
public record CacheLimits(long targetBytes, int threads, Duration trimInterval) {
    private static final String PREFIX = "yarn.nodemanager.localizer.";

    public static CacheLimits of(Settings settings) {
        return new CacheLimits(
                settings.integer(PREFIX + "cache.target-size-mb", 10_240, 0, Long.MAX_VALUE >> 20) << 20,
                (int) settings.integer(PREFIX + "fetch.thread-count", 4, 1, 1024),
                settings.millis(PREFIX + "cache.cleanup.interval-ms", Duration.ofMinutes(10)));
    }
}
