package dev.bobbin.scheduler.attained;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.api.settings.Durations;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a site has chosen.
 *
 * @param thresholds the service at which an application drops by a level, in rising order
 * @param patience how long an application waits with no container but its master until it is promoted
 * @param budget the part of a partition that may be preempted in a {@link PreemptionBudget#WINDOW}
 */
record LevelSettings(
        List<Duration> thresholds, Duration patience, double budget, Duration grace, AppliedSettings applied) {
    private static final String PREFIX = "bobbin.plugin.least-attained.";
    private static final int MAX_THRESHOLDS = 15;
    private static final List<Duration> THRESHOLDS =
            List.of(Duration.ofMinutes(10), Duration.ofHours(2), Duration.ofDays(1));

    static LevelSettings read(PluginContext context) {
        Settings settings = context.settings();
        Faults faults = new Faults();
        List<Setting> own = settings.all().stream()
                .filter(setting -> setting.key().startsWith(PREFIX))
                .toList();
        LevelSettings read = new LevelSettings(
                faults.read(
                        () -> settings.parse(PREFIX + "thresholds", LevelSettings::thresholds)
                                .orElse(THRESHOLDS),
                        THRESHOLDS),
                faults.read(
                        () -> settings.parse(PREFIX + "promote-after", Durations::parse)
                                .orElse(Duration.ofHours(1)),
                        Duration.ZERO),
                faults.read(() -> settings.integer(PREFIX + "preempt-percent", preempts(settings) ? 10 : 0, 0, 100), 0L)
                        / 100.0,
                faults.read(
                        () -> settings.parse(PREFIX + "preempt-grace", Durations::parse)
                                .orElse(Duration.ofSeconds(15)),
                        Duration.ZERO),
                new AppliedSettings(own, List.of()));
        faults.throwIfAny();
        return read;
    }

    /** A swap must not bring preemption to a site that has it off. */
    private static boolean preempts(Settings settings) {
        return Stream.of(
                        settings.text("yarn.resourcemanager.scheduler.monitor.enable"),
                        settings.text("yarn.scheduler.fair.preemption"))
                .flatMap(Optional::stream)
                .anyMatch(Boolean::parseBoolean);
    }

    private static List<Duration> thresholds(String text) {
        List<Duration> thresholds = Stream.of(text.split(",", -1))
                .map(String::strip)
                .map(Durations::parse)
                .toList();
        if (thresholds.size() > MAX_THRESHOLDS
                || !thresholds.equals(thresholds.stream().sorted().distinct().toList())) {
            throw new IllegalArgumentException(
                    "there must be up to " + MAX_THRESHOLDS + " thresholds, each longer than the one before");
        }
        return thresholds;
    }
}
