package dev.bobbin.node.logs;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import java.time.Duration;

/**
 * What becomes of containers' logs.
 *
 * @param policy for applications that name none
 * @param retention of logs that are not uploaded
 * @param rollInterval zero if running applications upload nothing
 */
public record LogSettings(
        boolean aggregates,
        LogPolicy policy,
        Duration retention,
        Duration retryPeriod,
        boolean deleteUploaded,
        Duration rollInterval,
        int uploaders) {
    static final String RETRY_PERIOD = "bobbin.nodemanager.log-aggregation.retry-seconds";

    private static final String PREFIX = "yarn.nodemanager.log-aggregation.";
    private static final LogPolicy ALL = (container, master, exit) -> true;

    public static LogSettings of(Configuration configuration) {
        Settings settings = configuration.settings();
        long roll =
                settings.integer(PREFIX + "roll-monitoring-interval-seconds", -1, Long.MIN_VALUE, Integer.MAX_VALUE);
        long leastRoll = settings.integer(
                PREFIX + "roll-monitoring-interval-seconds.min", 3600, Long.MIN_VALUE, Integer.MAX_VALUE);
        return new LogSettings(
                settings.flag("yarn.log-aggregation-enable", false),
                policy(configuration),
                Duration.ofSeconds(Math.max(0, settings.integer("yarn.nodemanager.log.retain-seconds", 10_800))),
                Duration.ofSeconds(
                        settings.integer(RETRY_PERIOD, Duration.ofDays(7).toSeconds(), 0, Integer.MAX_VALUE)),
                settings.flag("yarn.log-aggregation.enable-local-cleanup", true),
                Duration.ofSeconds(roll <= 0 ? 0 : Math.max(roll, leastRoll)),
                (int) settings.integer("yarn.nodemanager.logaggregation.threadpool-size-max", 100, 1, 10_000));
    }

    /** With a policy that it cannot load, Hadoop uploads everything too. */
    private static LogPolicy policy(Configuration configuration) {
        Settings settings = configuration.settings();
        String parameters = settings.text(PREFIX + "policy.parameters").orElse("");
        try {
            return settings.parse(PREFIX + "policy.class", name -> LogPolicy.named(name, parameters))
                    .orElse(ALL);
        } catch (ConfigurationException e) {
            configuration.warn(e.getMessage() + "; the logs of all containers are uploaded");
            return ALL;
        }
    }
}
